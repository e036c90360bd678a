import { createRequire } from 'node:module';
import { createWorkspace, HOSTILE, hugeReport, sampleFinding, sampleReport } from '@codedecay/testing';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import MarkdownIt from 'markdown-it';
import { SaxesParser } from 'saxes';
import { renderFiles } from './files';
import { nextStepOf } from './gaps';
import { publishToGithub, renderAnnotations } from './github';
import { renderLcov } from './lcov';
import { renderMarkdown } from './markdown';
import { renderClosingLine, renderFindings, renderRecap, wantsColor } from './terminal';

const ALL = ['json', 'markdown', 'html', 'sarif', 'junit', 'lcov', 'gitlab'];
const filesOf = (report) => Object.fromEntries(renderFiles({ report, lcov: () => '' }, ALL));

function xmlElements(text) {
  const [parser, elements] = [new SaxesParser(), []];
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(text).close();
  return elements;
}

describe('every format', () => {
  it('names the same findings, and agrees on which of them fail', () => {
    const findings = [
      sampleFinding(1),
      sampleFinding(2, { check: 'stryker', file: 'cart/my cart.ts' }),
      sampleFinding(3, { failing: false, severity: 'medium' }),
    ];
    const report = sampleReport(findings);
    const files = filesOf(report);
    const expected = findings.map(({ file, line, failing }) => [`${file}:${line}`, failing]);

    const sarif = JSON.parse(files['report.sarif']).runs[0].results.map(
      ({ level, locations: [{ physicalLocation: at }] }) => [
        `${decodeURI(at.artifactLocation.uri)}:${at.region.startLine}`,
        level === 'error',
      ],
    );
    const gitlab = JSON.parse(files['gl-code-quality.json']).map(({ location, severity }) => [
      `${location.path}:${location.lines.begin}`,
      severity === 'critical',
    ]);
    const junit = xmlElements(files['junit.xml']).flatMap((element, at, all) =>
      element.tag === 'testcase' ? [[`${element.file}:${element.line}`, all[at + 1].tag === 'failure']] : [],
    );
    const github = [...renderAnnotations(report).matchAll(/^::(\w+) file=(.*?),line=(\d+)/gm)].map(
      ([, level, file, line]) => [`${file}:${line}`, level === 'error'],
    );
    const html = [...files['report.html'].matchAll(/<header><span class="badge (\w+)">.*?">(.*?)<\/a>/g)].map(
      ([, badge, place]) => [place, badge === 'failed'],
    );
    const markdown = [...files['report.md'].matchAll(/^\*\*`(.*?)`/gm)].map(({ 1: place, index }) => [
      place,
      index < files['report.md'].indexOf('Warnings'),
    ]);
    const terminal = [...renderFindings(report, false).matchAll(/^ {2}(.) (.*?:\d+) /gm)].map(
      ([, mark, place]) => [place, mark === '✖'],
    );
    for (const [format, found] of Object.entries({
      sarif,
      gitlab,
      junit,
      github,
      html,
      markdown,
      terminal,
    })) {
      expect([format, found.sort()]).toEqual([format, expected.toSorted()]);
    }
    expect(files).not.toHaveProperty(['lcov.info']);
  });

  describe("keeps users' text as text", () => {
    const more = {
      message: HOSTILE,
      file: `${HOSTILE}.ts`,
      project: HOSTILE,
      excerpt: [HOSTILE],
      detail: HOSTILE,
      tests: [HOSTILE],
      rerun: HOSTILE,
      rule: HOSTILE,
    };
    const report = sampleReport([
      sampleFinding(1, more),
      sampleFinding(2, { ...more, diff: { before: HOSTILE, after: HOSTILE } }),
    ]);
    const files = filesOf(report);

    it('in Markdown', () => {
      const rendered = new MarkdownIt({ html: true, linkify: true }).render(files['report.md']);
      const tags = new Set([...rendered.matchAll(/<(\w+)/g)].map(([, tag]) => tag));
      expect([...tags].sort()).toEqual([
        'code',
        'details',
        'h2',
        'h3',
        'p',
        'pre',
        'strong',
        'summary',
        'table',
        'tbody',
        'td',
        'th',
        'thead',
        'tr',
      ]);
      expect(rendered.split('</details>')).toHaveLength(rendered.split('<details>').length);
      expect(rendered.replace(/<code[^]*?<\/code>/g, '')).not.toMatch(/@team|#1/);
    });

    it('in XML', () => {
      expect(xmlElements(files['junit.xml']).find(({ tag }) => tag === 'failure').message).toContain(
        '<img src=x onerror="alert(1)">',
      );
    });

    it("in a CI's log", () => {
      expect(renderAnnotations(report).trimEnd().split('\n')).toHaveLength(2);
      expect(renderFindings(report, false)).not.toMatch(/^\s*::|##\[/m);
    });

    it('with no control character left in any', () => {
      const { 'report.json': json, ...others } = files;
      expect(JSON.parse(json).findings[0].message).toBe(HOSTILE);
      for (const text of [...Object.values(others), renderFindings(report, false)])
        expect(text).not.toMatch(/(?![\n\t])[\p{Cc}\u202e]/u);
    });
  });
});

describe('SARIF', () => {
  it('is valid against the 2.1.0 schema', () => {
    const { $schema, id, ...schema } = createRequire(import.meta.url)(
      '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json',
    );
    const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
    const findings = [
      sampleFinding(1, { file: HOSTILE, rule: HOSTILE, column: 3, endLine: 9 }),
      sampleFinding(2, { file: undefined, line: 0, failing: false }),
    ];
    validate(JSON.parse(filesOf(sampleReport(findings))['report.sarif']));
    expect(validate.errors).toBeNull();
    expect(validate({ version: '2.1.0', runs: [{}] })).toBe(false);
  });
});

describe('limits', () => {
  const huge = hugeReport();

  it('cuts Markdown by bytes, keeps the verdict and the worst, and says what it cut', () => {
    const wide = sampleReport(
      huge.findings.map((finding) => ({ ...finding, message: `${finding.message} ${'界'.repeat(200)}` })),
    );
    const markdown = renderMarkdown(wide);
    expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_000);
    expect(markdown).toMatch(
      /^## ❌ CodeDecay failed[^]*Finding 0\.[^]*Cut to fit: 99\d\d more[^]*<summary>Checks \(600\)/,
    );
  });

  it('gives GitHub one run of at most 5,000 results, ten annotations of a kind, and the step summary', () => {
    const { runs } = JSON.parse(filesOf(huge)['report.sarif']);
    expect([
      runs.length,
      runs[0].results.length,
      runs[0].invocations[0].toolExecutionNotifications[0].message.text,
    ]).toEqual([1, 5000, expect.stringContaining('5000 more')]);

    const workspace = createWorkspace();
    const annotations = publishToGithub(huge, {
      GITHUB_ACTIONS: 'true',
      GITHUB_STEP_SUMMARY: workspace.path('summary.md'),
    });
    expect(annotations.trimEnd().split('\n').slice(10)).toEqual([expect.stringContaining('9990 more')]);
    expect(Buffer.byteLength(workspace.read('summary.md'))).toBeLessThan(1024 * 1024);
    expect(publishToGithub(huge, {})).toBe('');
  });
});

describe('places', () => {
  it("start at the repository's top for code hosts, and never lie before line 1", () => {
    const report = sampleReport(
      [
        sampleFinding(1, { file: 'my file.ts', line: 0, column: 0 }),
        sampleFinding(2, { file: undefined, line: undefined }),
      ],
      {
        scope: { kind: 'changed', gitPrefix: 'web/' },
        configSource: '/checkout/web/.codedecay/config.yml',
      },
    );
    expect(
      JSON.parse(filesOf(report)['report.sarif']).runs[0].results.map(
        ({ locations }) => locations[0].physicalLocation,
      ),
    ).toEqual([
      { artifactLocation: { uri: 'web/my%20file.ts' }, region: { startLine: 1, endLine: 1 } },
      { artifactLocation: { uri: 'web/.codedecay/config.yml' }, region: { startLine: 1, endLine: 1 } },
    ]);
  });

  it('are relative to the workspace in LCOV', () => {
    expect(
      renderLcov(
        new Map([
          ['b/x.ts', { lines: '1-0' }],
          ['a/types.ts', { lines: '' }],
        ]),
      ),
    ).toBe('SF:b/x.ts\nDA:1,1\nDA:3,0\nLF:2\nLH:1\nend_of_record\n');
  });
});

describe('gaps', () => {
  const findings = [1, 2].map((at) => sampleFinding(at, { gap: 'g1', check: 'stryker' }));
  const faults = [
    { line: 2, message: 'One.', diff: { before: 'a >= b', after: 'a > b' } },
    { line: 3, message: 'Another.' },
  ];
  const gap = {
    ...findings[0],
    id: 'g1',
    message: 'No test fails if `>=` becomes `` `<b>` ``.',
    faults,
    testFile: 'price.spec.ts',
  };
  const report = sampleReport(findings, { gaps: [gap] });
  report.toolAdapters[0].missed = ['In money, too few.'];
  const { 'report.json': json, ...files } = filesOf(report);

  it.each(
    Object.entries({
      ...files,
      terminal: renderFindings(report, false),
      annotations: renderAnnotations(report),
    }),
  )('stand for their findings in %s, with the test file to extend', (_, text) =>
    expect([
      /No test fails if/.test(text),
      /Extend price.spec.ts/.test(text),
      /Finding 2/.test(text),
    ]).toEqual([true, true, false]),
  );

  it('are what is counted, below the missed threshold, and quote code as code', () => {
    expect(JSON.parse(json).findings).toHaveLength(2);
    expect(new MarkdownIt().render(files['report.md'])).toMatch(
      /1 to fix[^]*In money, too few[^]*Fix first[^]*if <code>&gt;=<\/code> becomes <code>`&lt;b&gt;`<\/code>\./,
    );
  });
});

it('ends with the failing gaps in one short line each, and says how many must be closed', () => {
  const findings = Array.from({ length: 14 }, (_, at) => sampleFinding(at, { message: 'long '.repeat(40) }));
  const report = sampleReport([...findings, sampleFinding(20, { failing: false })], { mustClose: 5 });
  const lines = renderRecap(report, false, { columns: 80 }).trimEnd().split('\n');

  expect(lines[0]).toMatch(/^✖ money\/src\/price.ts:1 {2}long/);
  expect(lines.slice(12)).toEqual(['  and 2 more']);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(nextStepOf(report)).toBe(
    'To pass, close at least 5 of the 14 failing gaps. Then run `codedecay execute`.',
  );
});

it("writes Cobertura with paths from the repository's top", () => {
  const report = sampleReport([sampleFinding(1)], { scope: { kind: 'all', gitPrefix: 'web/' } });
  const [[, xml]] = renderFiles(
    { report, lcov: () => renderLcov(new Map([['a/<&>.ts', { lines: '1-0' }]])) },
    ['cobertura'],
  );
  expect(xmlElements(xml).filter(({ tag }) => tag === 'class' || tag === 'line')).toMatchObject([
    { filename: 'web/a/<&>.ts', 'line-rate': '0.5000' },
    { number: '1', hits: '1' },
    { number: '3', hits: '0' },
  ]);
});

it("keeps only the changed files in a Cobertura report that would pass GitLab's limit", () => {
  const change = { roles: [{ file: 'b.ts' }] };
  const report = { ...sampleReport([], { scope: { kind: 'changed', gitPrefix: 'web/' } }), change };
  const filesWith = (count) => {
    const measured = new Map([
      ['a.ts', { lines: '1'.repeat(count) }],
      ['b.ts', { lines: '10' }],
    ]);
    const [[, xml]] = renderFiles({ report, lcov: () => renderLcov(measured) }, ['cobertura']);
    return xml.match(/(?<=filename=")[^"]*/g);
  };
  expect([filesWith(10), filesWith(400_000)]).toEqual([['web/a.ts', 'web/b.ts'], ['web/b.ts']]);
});

describe('the terminal', () => {
  it('uses colour only on a terminal, and never under NO_COLOR', () => {
    expect([
      wantsColor({ isTTY: true }, {}),
      wantsColor({}, {}),
      wantsColor({ isTTY: true }, { NO_COLOR: '1', FORCE_COLOR: '1' }),
    ]).toEqual([true, false, false]);
  });

  it('closes with the verdict, the unmeasured lines and the path', () => {
    expect(renderClosingLine(sampleReport([sampleFinding(1)]), false, { path: 'report.html' })).toBe(
      'CodeDecay failed (1 changed line: 1 uncovered, 0 unmeasured; 1 to fix; 1 check). Report: report.html',
    );
  });
});
