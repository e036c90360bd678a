import { graphqlOperations, openApiOperations, operationCalledBy } from './operations';

describe('the lines of operations', () => {
  it('are found in JSON as in YAML, and on the path where that is a reference', () => {
    const json = JSON.stringify(
      { paths: { '/a': { parameters: [], post: {} }, '/b': { $ref: 'b.json' } } },
      null,
      2,
    );
    const lines = openApiOperations(json);
    expect([lines.get('POST /a'), lines.get('GET /a'), lines.get('GET /b')]).toEqual([5, undefined, 7]);
  });

  it.each(['', 'a: [', '- 1', 'paths: 3'])('are none in the broken schema %j', (text) => {
    expect(openApiOperations(text).size).toBe(0);
  });

  it('are not confused by GraphQL descriptions, arguments or other types', () => {
    const schema = `"""
      type Query { item: Old }
      """
      input Filter { item: ID, type: String }
      type Query @key(fields: "id") {
        # item: gone
        search(item: ID = "}"): Item
        item(
          id: ID!
        ): Item @deprecated(reason: "no")
        type: String
      }
      extend type Mutation { buy: Item }`;
    expect(Object.fromEntries(graphqlOperations(schema))).toEqual({
      'Query.search': 7,
      'Query.item': 8,
      'Query.type': 11,
      'Mutation.buy': 13,
    });
  });
});

it('knows the operation that ends a sequence of requests', () => {
  const operations = ['POST /items', 'GET /{page}', 'GET /items/{id}', 'GET /items/new'];
  const calledBy = (path) =>
    operationCalledBy(
      `curl -X POST http://localhost/v1/items\ncurl -X GET 'http://localhost/v1${path}'`,
      operations,
    );
  expect([calledBy('/items/7?full=1'), calledBy('/items/new')]).toEqual([
    'GET /items/{id}',
    'GET /items/new',
  ]);
});
