import { interpretSarif } from './sarif-scan';

const run = (more = {}) => ({ tool: 'lint', isComplete: true, errors: [], findings: [], ...more });

it('joins the findings of all runs, and gives each error once as a warning', () => {
  const runs = ['a', 'b'].map((rule) => run({ findings: [{ rule }], errors: ['A rule is slow.'] }));
  expect(interpretSarif(runs)).toEqual({
    findings: [{ rule: 'a' }, { rule: 'b' }],
    warnings: ['lint: A rule is slow.'],
  });
});

it.each([
  [['Out of memory.'], 'Out of memory.'],
  [[], 'Its output may say why.'],
])('is an error where a run did not finish, with %j', (errors, cause) =>
  expect(interpretSarif([run(), run({ isComplete: false, errors })]).failure).toMatchObject({
    status: 'error',
    message: `lint did not finish its analysis. ${cause}`,
  }),
);

it('has checked nothing without a run', () =>
  expect(interpretSarif([]).nothingChecked).toMatch(/holds no SARIF run/));
