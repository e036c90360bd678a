import {
  firstLine,
  groupBy,
  keepStart,
  plural,
  type Assessment,
  type IdleTest,
  type Remark,
  type TestResult,
} from '@codedecay/core';

const FLAKES = {
  runner: 'it passed only on a retry.',
  retry: 'it both passed and failed when its suite ran again, so it proves nothing.',
  control: 'it passed, and then failed with nothing changed, so it proves nothing.',
};

/** A failing test fails the run wherever it lies: scope does not apply. */
export function assessTests(tests: TestResult[]): Assessment {
  const counts = Object.fromEntries(
    [...groupBy(tests, ({ status }) => status)].map(([status, some]) => [status, some.length]),
  );
  const parts = Object.entries(counts).map(
    ([status, count]) => `${count} ${status === 'broken' ? 'could not run' : status}`,
  );
  const summary = parts.length > 0 ? `Tests: ${parts.join(', ')}.` : '';
  const findings = tests.flatMap(testFinding);
  return { kind: 'plain', summary, findings };
}

function testFinding(test: TestResult): Remark[] {
  const { name, status, file, line, message = '', artifacts } = test;
  const common = {
    file,
    line,
    artifacts,
    detail: message || undefined,
    identity: name,
    isBinding: true,
    about: { test },
  };
  const cause = message && `: ${keepStart(firstLine(message), 200)}`;
  switch (status) {
    case 'failed':
      return [
        {
          ...common,
          rule: 'failed-test',
          severity: 'high',
          failing: true,
          message: `The test "${name}" failed${cause || '.'}`,
        },
      ];
    case 'broken':
      return [
        {
          ...common,
          rule: 'broken-test',
          severity: 'high',
          failing: true,
          message: `${name} could not run${cause || '.'}`,
        },
      ];
    case 'flaky':
      return [
        {
          ...common,
          rule: test.flake ? 'flaky' : 'flaky-test',
          severity: 'medium',
          failing: false,
          message: `The test "${name}" is flaky: ${FLAKES[test.flake ?? 'runner']}`,
        },
      ];
    default:
      return [];
  }
}

export function assessIdleTests(tests: IdleTest[]): Assessment {
  const findings = tests.map(({ file, line, name, faults }): Remark => ({
    ...{ rule: 'idle-test', severity: 'medium', failing: false, file, line, identity: name },
    message:
      faults === 0
        ? `The test "${name}" runs none of its project's source.`
        : `The test "${name}" passes with ${faults === 1 ? 'the one fault' : `each of the ${faults} faults`} in the code that it runs. Have it check a result.`,
  }));
  return {
    kind: 'plain',
    summary: tests.length > 0 ? `${plural(tests.length, 'test notices', 'tests notice')} no fault.` : '',
    findings,
  };
}
