import { textList } from '@codedecay/core';
import { readScorecard } from '../formats/scorecard';
import { defineScanner } from '../scanner';
import { copyListedFiles, defaultCommand, networkUse } from './command';
import { interpretScorecard } from './interpret';

const CI_FILES = [
  '.github/workflows',
  '.gitlab-ci.yml',
  '.circleci',
  'azure-pipelines.yml',
  'bitbucket-pipelines.yml',
];

export const scorecard = defineScanner({
  kind: 'scorecard',
  name: 'OpenSSF Scorecard',
  program: 'scorecard',
  tool: {
    id: 'openssf-scorecard',
    purpose: "Checks the repository's workflows and supply-chain practices.",
    categories: ['supply-chain', 'security'],
    install: {
      brew: 'brew install scorecard',
      conda: 'conda install -c conda-forge scorecard',
      manual: 'https://github.com/ossf/scorecard#installation',
    },
    defaultCommand: defaultCommand(),
    evidence: "Each check's score, and its warnings with file and line.",
    docsUrl: 'https://scorecard.dev/',
    license: 'Apache-2.0',
    mayUseNetwork: true,
  },
  settings: {
    checks: textList.describe("Scorecard's checks to run, by name. By default, those that read only files."),
  },
  workspaceOnly: true,
  // Never `ready`, so that `init` leaves it off: it judges the repository, which is for its owners to ask.
  detect(folder) {
    const ci = CI_FILES.find((path) => folder.has(path));
    if (!ci) return undefined;
    const reason = `Scorecard would check ${ci} and the repository's other supply-chain practices. Its default checks do not use the network.`;
    return { state: 'recommended', priority: 'low', reason };
  },
  plan: ({ settings: { checks, args } }) => ({
    command: defaultCommand(checks, args),
    cache: false,
    // The rest of its output holds Go's version, which would be taken for its own.
    versionCommand: "scorecard version | sed -n 's/^GitVersion: *//p'",
  }),
  networkUse,
  prepare: (context) => (context.plan.isOwn ? {} : { cwd: copyListedFiles(context) }),
  read: readScorecard,
  interpret: interpretScorecard,
});
