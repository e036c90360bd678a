import { createWorkspace } from '@codedecay/testing';
import { readOsv } from './osv';

const workspace = createWorkspace();
const PARSER = { name: 'parser', version: '1.0.0', ecosystem: 'npm' };

function read(...packages) {
  const results = [
    { source: { path: '/ci/package-lock.json' }, packages },
    { source: { path: '/ci/go.mod' }, packages: null },
  ];
  return readOsv(workspace.write({ report: { results } }).path('report'), (path) => path.replace('/ci/', ''));
}
const fixed = (name, type, version) => ({
  package: name && { name },
  ranges: [{ type, events: [{ introduced: '0' }, { fixed: version }] }],
});

describe("OSV-Scanner's report", () => {
  it('has one finding for the aliases of a vulnerability, with the releases that mend this package', () => {
    const report = read(
      {
        package: PARSER,
        dependency_groups: ['dev'],
        groups: [{ ids: ['A-1', 'B-1'], aliases: ['A-1', 'CVE-1'], max_severity: '7.5' }],
        vulnerabilities: [
          { id: 'A-1', affected: [fixed('parser', 'SEMVER', '1.0.1'), fixed('parser', 'GIT', 'abc123')] },
          {
            id: 'B-1',
            summary: 'Slow regex',
            affected: [
              fixed('parser', 'SEMVER', '1.0.1'),
              fixed('parser', 'ECOSYSTEM', '2.0.1'),
              fixed('other', 'SEMVER', '9.0.0'),
              fixed(undefined, 'SEMVER', '8.0.0'),
            ],
          },
        ],
      },
      { package: { name: 'sound' } },
    );
    expect(report).toEqual({
      packageCount: 2,
      sourceCount: 2,
      findings: [
        {
          file: 'package-lock.json',
          rule: 'A-1',
          severity: 'high',
          message: 'parser 1.0.0: Slow regex (A-1, CVSS 7.5). Fixed in 1.0.1, 2.0.1.',
          metadata: {
            package: 'parser',
            version: '1.0.0',
            ecosystem: 'npm',
            aliases: ['A-1', 'B-1', 'CVE-1'],
            cvss: 7.5,
            fixedIn: ['1.0.1', '2.0.1'],
            dependencyGroups: ['dev'],
          },
        },
      ],
    });
  });

  it('keeps an advisory that is in no group, and takes it for high', () => {
    const { findings } = read({
      package: PARSER,
      groups: [{ ids: ['A-1'], max_severity: '1' }],
      vulnerabilities: [{ id: 'A-1', summary: 'Slow regex' }, { id: 'MAL-1' }],
    });
    expect(findings).toHaveLength(2);
    expect(findings[1]).toMatchObject({
      severity: 'high',
      message: 'parser 1.0.0: a known vulnerability (MAL-1, not rated). No fix is known.',
      metadata: { aliases: ['MAL-1'], cvss: undefined },
    });
  });

  it.each([
    ['0.0', 'low'],
    ['3.9', 'low'],
    ['4.0', 'medium'],
    ['6.9', 'medium'],
    ['7.0', 'high'],
    ['unknown', 'high'],
  ])('takes CVSS %s for %s', (score, severity) => {
    const { findings } = read({ package: PARSER, groups: [{ ids: ['A-1'], max_severity: score }] });
    expect(findings).toMatchObject([{ severity }]);
  });
});
