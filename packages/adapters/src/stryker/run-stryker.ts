import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  CheckFailure,
  isTried,
  keepStart,
  languageOf,
  plural,
  writeAtomically,
  type CommandResult,
  type MutationTargets,
} from '@codedecay/core';
import { inCopy } from '@codedecay/trials';
import { exitFailure, type CollectContext, type Collected } from '../adapter';
import { idOf } from './faults';
import { listMutants } from './list';
import { describeLeftOut } from './mutate';
import { findInstallProblem, pluginOf, strykerCommand } from './packages';
import type { DrivenPlan } from './plan';
import { formatMutationRange, type MutationRange } from './ranges';
import { failureOf, readMutants } from './report';

/** Flags that would win over the generated config, and undo what it guards. */
const REFUSED_FLAG = /^--(inPlace|incremental|reporters|tempDirName|mutate)(=|$)|^-m/;
/** Stryker's first error, with the indented line that continues it. */
const FIRST_ERROR = /\bERROR \w+ (.+(?:\r?\n\t.*\S)?)/;
/** No trial repeats a timeout here, and Stryker's 5 s is too soon over on a machine that runs other tasks too. */
const TIMEOUT_MS = 20_000;

/** Has Stryker itself try the mutants, in a copy. That is for tests that are no suite of ours, or for `args`. */
export async function runStryker(
  context: CollectContext<unknown>,
  plan: DrivenPlan,
  targets: MutationTargets,
): Promise<Collected> {
  const { runner = '', args, budgetMs, reportPath } = plan;
  const problem = findInstallProblem(context.folder, runner);
  if (problem) throw new CheckFailure('missing-tool', `${problem.reason} Run: ${problem.install}`);
  const refused = args.find((arg) => REFUSED_FLAG.test(arg));
  if (refused)
    throw new CheckFailure(
      'missing-config',
      `CodeDecay sets ${refused} itself. Remove it from stryker's args, or give stryker a command of your own.`,
    );

  const listing = await listMutants(context, plan, targets);
  const warnings = describeLeftOut(plan, listing);
  const wanted = Object.entries(targets).filter(([file]) => !listing.leftOut.includes(file));
  if (wanted.length === 0) return { skipped: warnings[0] };

  return inCopy(context.engine, { isGuarded: true }, async (inside) => {
    const { folder, scratch } = inside;
    const reportFile = join(scratch, 'mutation.json');
    const config = {
      ...{ testRunner: runner, concurrency: context.cores, timeoutMS: TIMEOUT_MS },
      ...(!plan.configFile && { plugins: pluginOf(runner) }),
      ...listing.options,
      mutate: wanted.flatMap(([file, ranges]) => patternsOf(posix.relative(folder.root, file), ranges)),
      // The copy is its sandbox, so that a config still finds what lies above the project.
      ...{
        inPlace: true,
        incremental: false,
        dryRunOnly: false,
        allowEmpty: false,
        thresholds: { break: null },
      },
      ...{
        reporters: ['json'],
        jsonReporter: { fileName: reportFile },
        tempDirName: join(scratch, 'backup'),
      },
      ...{ logLevel: 'info', fileLogLevel: 'off', allowConsoleColors: false },
    };
    writeFileSync(join(scratch, 'stryker.json'), JSON.stringify(config));
    const timeoutMs = Math.min(budgetMs ?? Infinity, context.check.timeoutMs);
    const result = await inside.run(strykerCommand(scratch, args), {
      timeoutMs,
      env: context.check.suites[0]?.env,
    });
    if (!existsSync(reportFile)) throw wroteNoReport(result);

    const { report, mutants: all } = await readMutants({ absolutePath: reportFile }, inside);
    const failure = exitFailure(result, 'error') ?? failureOf(report);
    if (failure) throw new CheckFailure(failure.mode, failure.message);
    if (reportPath) writeAtomically(context.folder.workspace.path(reportPath), readFileSync(reportFile));
    const arid = new Set(listing.mutants.filter(({ status }) => status === 'ignored').map(idOf));
    const mutants = all.filter((mutant) => !arid.has(idOf(mutant)));
    if (!mutants.some(isTried) && mutants.some(({ status }) => status === 'invalid'))
      return { skipped: `No mutant could be tried: ${plural(mutants.length, 'mutant')} did not compile.` };
    return {
      mutants,
      warnings,
      reports: [{ kind: 'mutation-json', path: reportPath }],
      summary: `The mutants ran in Stryker's ${runner} runner.`,
    };
  });
}

/** Stryker reads a path as a glob, and turns a backslash into a slash, so brackets escape. */
function patternsOf(path: string, ranges: MutationRange[]): string[] {
  const literal = path.replace(/[[\]()*?]/g, '[$&]');
  // Nothing escapes a brace list, and a pattern with a wildcard can have no range.
  if (/\{.*(,|\.\.).*\}/.test(path)) return [literal.replace(/[{}]/g, '?')];
  return languageOf(path) === 'component'
    ? [literal]
    : ranges.map((range) => `${literal}:${formatMutationRange(range)}`);
}

function wroteNoReport({ stdout, stderr, exitCode }: CommandResult): CheckFailure {
  const said = FIRST_ERROR.exec(`${stdout}\n${stderr}`)?.[1]?.replace(/\s+/g, ' ');
  const quote = said ? `It says: ${keepStart(said, 400)}` : 'Its output may say why.';
  return new CheckFailure(
    'no-evidence',
    `Stryker exited with code ${exitCode} and wrote no report. ${quote}`,
  );
}
