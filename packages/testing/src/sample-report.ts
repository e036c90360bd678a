/** A finding with every required field. */
export function sampleFinding(at, more = {}) {
  return {
    fingerprint: `f${at}`.padEnd(32, 'x'),
    project: 'money',
    check: 'coverage',
    rule: 'uncovered',
    severity: 'high',
    failing: true,
    trusted: true,
    message: `Finding ${at}.`,
    file: 'money/src/price.ts',
    line: at + 1,
    excerpt: ['return 1;'],
    rerun: 'codedecay execute',
    ...more,
  };
}

/** A failed run with these findings, whose projects, checks and changed lines follow from them. */
export function sampleReport(findings, more = {}) {
  const distinct = (key, list = findings) =>
    [...new Set(list.map((finding) => finding[key]))].filter(Boolean);
  const projects = distinct('project');
  const toolAdapters = projects.flatMap((project) =>
    distinct('check').map((kind) => ({
      kind,
      name: kind,
      project,
      command: 'tool',
      status: 'failed',
      durationMs: 1500,
      summary: findings[0].message,
      evidence: [],
      cached: kind === 'coverage',
      rerun: 'codedecay execute',
    })),
  );
  const files = distinct('file').map((file) => {
    const own = findings.filter((finding) => finding.file === file);
    const lines = distinct('line', own).sort((a, b) => a - b);
    return {
      file,
      project: own[0].project,
      proven: [],
      executed: [],
      weak: [],
      uncovered: lines,
      unmeasured: [],
      mutants: {},
      diff: lines.map((line) => ({ kind: 'added', line, text: own[0].excerpt[0] })),
    };
  });
  return {
    schemaVersion: 1,
    tool: 'CodeDecay',
    version: '1.0.0',
    generatedAt: '2026-01-01T00:00:00.000Z',
    runId: 'run',
    summary: {
      status: 'failed',
      total: toolAdapters.length,
      passed: 0,
      failed: toolAdapters.length,
      skipped: 0,
      blocked: 0,
      timedOut: 0,
      errors: 0,
      durationMs: 1000,
      savedMs: 1500,
    },
    scope: { kind: 'changed', baseRef: 'main' },
    projects: projects.map((name, at) => ({
      name,
      root: name,
      status: 'failed',
      dependencies: at > 0 ? [projects[Math.floor((at - 1) / 3)]] : [],
    })),
    results: [],
    toolAdapters,
    findings,
    change: { base: 'a'.repeat(40), tests: [], deleted: [], files, lost: [], rewritten: [] },
    ...more,
  };
}

export function hugeReport() {
  const [checks, severities] = [
    ['coverage', 'stryker', 'semgrep'],
    ['high', 'medium'],
  ];
  return sampleReport(
    Array.from({ length: 10_000 }, (_, at) =>
      sampleFinding(at, {
        project: `project-${at % 200}`,
        file: `project-${at % 200}/src/index.ts`,
        line: 1 + Math.floor(at / 200),
        check: checks[at % 3],
        severity: severities[Math.floor(at / 5000)],
      }),
    ),
  );
}

/** Text that acts as markup or as a command in at least one format. */
export const HOSTILE =
  '<img src=x onerror="alert(1)"></script></details>]]> & ``` `x` | [a](http://b) @team #1 **b** \u001b[31m\u0000\u202e\n::error::forged %0A ##[error]x\n# Title';
