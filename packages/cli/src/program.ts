// Only the definitions are here. The commands load when one runs, which keeps `--help` instant.
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };

type Commands = typeof import('./commands');

const USAGE_ERROR = 2;
const REMOVED_REDTEAM_FLAGS = [
  '--with-checks',
  '--investigate',
  '--fail-on-requirements',
  '--fail-on <level>',
  '--task <text>',
  '--requirements <file>',
];

const list = (value: string, earlier: string[] = []) => [...earlier, ...value.split(',').filter(Boolean)];
const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

function shard(value: string) {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(value)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count)
    throw new InvalidArgumentError('Write it as K/N, such as 2/3, with K from 1 to N.');
  return { index, count };
}

function count(value: string) {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number, from 1 up.');
  return Number(value);
}

/** Runs the command line, and returns the exit code. */
export async function run(argv: string[]): Promise<number> {
  let exitCode = 0;
  const program = new Command('codedecay')
    .description('Says which changed lines the tests really prove.')
    .version(manifest.version)
    .exitOverride()
    .addHelpText(
      'after',
      '\nExit codes: 0 passed or skipped; 1 failed, blocked, timed out or errored; 2 bad config or usage.\n\nStart with:\n  codedecay init --allow-commands --install\n  codedecay execute --base main',
    );

  const define = (
    usage: string,
    description: string,
    pick: (commands: Commands) => (options: never, operands: string[]) => Promise<number> | number,
    hidden = false,
  ) =>
    program
      .command(usage, { hidden })
      .description(description)
      .option('--cwd <folder>', 'a folder in the workspace', '.')
      .action(async function (this: Command) {
        exitCode = await pick(await import('./commands'))(this.opts() as never, this.args);
      });
  const printing = (command: Command) =>
    command
      .addOption(
        new Option('--format <format>', 'how to print the result (default: markdown)').choices([
          'json',
          'markdown',
        ]),
      )
      .option('--output <file>', 'write the result to this file, relative to --cwd');

  printing(
    define(
      'init',
      "Find each project's tools, write the config and set up the task runner.",
      (all) => all.init,
    ),
  )
    .option('--allow-commands', 'allow CodeDecay to run the configured tools')
    .option('--install', 'install the tools that are missing, in versions that fit')
    .option('--dry-run', 'show the changes, and write nothing');
  printing(
    define(
      'doctor',
      'Say for each project which checks are ready. It only reads files.',
      (all) => all.doctor,
    ),
  ).option('--write-config-preview', 'write .codedecay/local/config-preview.yml');
  const running = (command: Command) =>
    printing(command)
      .option('--project <names>', 'only these projects, separated by commas', list)
      .option('--shard <K/N>', 'only this share of the projects; merge the shares with "report"', shard)
      .addOption(
        new Option('--runner <name>', "what runs the checks (default: the workspace's task runner)").choices([
          'nx',
          'turbo',
          'none',
        ]),
      );

  running(
    define('execute', 'Run the checks that a change affects, and judge its lines.', (all) => all.execute),
  )
    .option(
      '--base <ref>',
      'judge the lines changed since this branch or commit (default: TURBO_SCM_BASE, NX_BASE, or everything)',
    )
    .option('--check <kinds>', 'only these checks, such as coverage,stryker', list)
    .option('--all', 'every project, also those that the change does not affect');

  running(define('audit', 'Show where the tests are weakest, in all the code.', (all) => all.audit)).option(
    '--against <folder>',
    "an earlier audit's run folder, whose trend is carried on",
  );

  printing(
    define(
      'rehearse',
      "Show what the gate would have said of a branch's last commits.",
      (all) => all.rehearse,
    ),
  )
    .option('--last <count>', 'how many commits', count, 20)
    .option('--base <branch>', "the branch (default: the repository's own)");

  const redteam = printing(
    define(
      'redteam',
      'List all that "execute" would run, and what the policy would block. It runs nothing.',
      (all) => all.redteam,
    ),
  );
  for (const flags of ['--base <ref>', '--head <ref>', ...REMOVED_REDTEAM_FLAGS]) {
    const option = new Option(flags).hideHelp();
    redteam
      .addOption(option)
      .on(`option:${option.name()}`, () =>
        redteam.error(
          `redteam only lists what would run, so it takes no ${option.long}. Use "codedecay execute --base <ref>" to run the checks and get a verdict.`,
        ),
      );
  }
  printing(define('config', 'Show the settings in force, with defaults filled in.', (all) => all.config));
  printing(
    define(
      'report [folders...]',
      "Merge run folders into one verdict, or write the last run's report again.",
      (all) => all.report,
    ),
  );

  printing(
    define(
      'accept <gap>',
      'Take a gap of the latest report out of the verdict. Name it by its id or as file:line.',
      (all) => all.accept,
    ),
  )
    .requiredOption('--reason <text>', 'why it needs no test; a reviewer reads this')
    .option('--fault <number>', 'only this one of its faults, by the number in the report', count)
    .option('--until <date>', 'its last day, as YYYY-MM-DD');
  printing(
    define('ci-workflow', 'Write a workflow for GitHub Actions or GitLab CI.', (all) => all.ciWorkflow),
  )
    .addOption(new Option('--ci <host>', 'where it runs').choices(['github', 'gitlab']).default('github'))
    .option('--shards <count>', 'spread the checks over this many jobs', count, 1)
    .addOption(
      new Option('--pipeline <kind>', 'on GitLab, the kind of pipeline that the jobs join').choices([
        'merge-request',
        'branch',
      ]),
    )
    .option('--audit', 'write a weekly audit instead of the gate')
    .option('--stage <name>', 'on GitLab, the stage that the jobs join')
    .option('--dry-run', 'show the changes, and write nothing');
  printing(
    define(
      'add-tests',
      'Ask the configured agent to close the gaps, and keep the tests that are proven.',
      (all) => all.addTests,
    ),
  )
    .option('--base <ref>', 'as for "execute"')
    .option('--rounds <count>', 'how often the agent is asked', count, 3);
  printing(
    define(
      'recheck [gap] [test-files...]',
      'Say quickly whether the tests now close a gap of the latest report, or all of them.',
      (all) => all.recheck,
    ),
  ).addOption(
    new Option('--from <folder>', "take the tests from the agent's copy of the workspace").hideHelp(),
  );

  const watching = (command: Command) =>
    command.option('--base <ref>', 'as for "execute" (default: the default branch)');
  watching(define('watch', 'Show the gaps of the working tree after each save.', (all) => all.watch));
  watching(define('lsp', 'Do the same as "watch", as a language server.', (all) => all.lsp))
    .option('--stdio', 'speak over standard input and output, which is the only way')
    .addOption(new Option('--clientProcessId <id>').hideHelp());

  printing(define('lock', "Record the tests that pin today's behaviour, before an edit.", (all) => all.lock))
    .option('--all', 'scope: all source')
    .option('--path <path>', 'scope: a file or folder (repeatable)', repeated)
    .option('--class <name>', 'scope: a class, such as com.acme.OrderService (repeatable)', repeated)
    .option('--selection <path:start-end>', 'scope: some lines (repeatable)', repeated)
    .requiredOption('--test-path <path>', 'a test file or folder to freeze (repeatable)', repeated)
    .option('--test-command <command>', 'one of the configured commands')
    .option('--intent <text>', 'what the edit is for')
    .option('--timeout-seconds <seconds>', 'the limit for each command (default: 3600)', Number);
  printing(define('verify <baseline-id>', "Rerun a lock's tests, after the edit.", (all) => all.verify));
  define(
    'mcp',
    'Serve the behaviour lock and the checks to a coding agent, over stdio.',
    (all) => all.mcp,
  ).option('--repo <folder>', 'the checkout to serve; the same as --cwd');
  define('task <step> [check]', 'One step of a Turborepo run.', (all) => all.task, true);

  try {
    await program.parseAsync(argv);
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_ERROR;
    const { name, message, stack } = error as Error;
    console.error(
      name === 'UsageError' || 'code' in (error as Error)
        ? message
        : `CodeDecay failed unexpectedly: ${stack}`,
    );
    return USAGE_ERROR;
  }
}
