import { outlineByLine } from './outline-by-line';

/** Each row starts with what its line is: nothing, `code`, or the range of lines that decides for it. */
function expectOutline(language, table, lineBreak = '\n') {
  const rows = table.split('\n').slice(1);
  const { code, headers } = outlineByLine(
    language,
    rows.map((row) => row.slice(row.indexOf('|') + 1)).join(lineBreak),
  );
  const labelled = rows.map((row, index) => {
    const label = code.has(index + 1) ? (headers.get(index + 1)?.join('-') ?? 'code') : '';
    return `${label.padStart(row.indexOf('|') - 1)} ${row.slice(row.indexOf('|'))}`;
  });
  expect(labelled).toEqual(rows);
}

describe('the outline of', () => {
  it.each(['\n', '\r\n'])('Python, with %j', (lineBreak) =>
    expectOutline(
      'python',
      `
          |"""A docstring,
          |
          |with an ( in it."""
          |from a import (
          |    b,
          |)
     9-12 |@route("/#")
     9-12 |async def get(a):  # note
     code |    send("""text
     9-11 |        # still text
     9-11 |    """)
     code |    return a
     code |x = (a
     code |     if b else c)
          |def debug():  # pragma: no cover
          |    print(1)
          |if TYPE_CHECKING:
          |    T = int
     code |run()`,
      lineBreak,
    ),
  );

  it('Java', () =>
    expectOutline(
      'jvm',
      `
          |import java.util.List;
          |/* A comment,
          |   of two lines. */
          |@Service
     6-22 |public class Shop {
          |  private Map<String, List<int[]>> stock;
          |  abstract int size() throws IOException;
    11-21 |  public <T> List<T> find(String name,
    11-21 |      int most)
          |  {
     code |    log("image/*",
    11-12 |        name);
     code |    int limit = most > 0
     code |        ? most
     code |        : 10;
     code |    synchronized (this) {
     code |      Shop.<T>reset();
          |    }
     code |    each(item -> {
     code |      return item;
          |    });
          |  }
          |}`,
    ));

  it('Kotlin, where a call with a block is no signature', () =>
    expectOutline(
      'jvm',
      `
      2-4 |fun main(args: List<String>) {
     code |  repeat(0) {
     code |    count++
          |  }
          |}`,
    ));

  it('Go', () =>
    expectOutline(
      'go',
      `
          |import (
          |  "fmt"
          |)
          |type Parcel struct {
          |  Weight int \`json:"weight"\`
          |}
     8-12 |func (p Parcel) Fee() int {
     code |  switch {
    10-11 |  case p.Weight > 1:
     code |    fmt.Print(\`
     code |// text\`)
          |  }
          |}`,
    ));

  it('any other language', () =>
    expectOutline(
      'rust',
      `
          |use std::fmt;
          |/* A comment,
          |   of two lines. */
     code |fn name<'a>() {
          |    // note
     code |    run();
          |}`,
    ));
});
