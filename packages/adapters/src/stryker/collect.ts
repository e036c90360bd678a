import { CheckFailure, isKilled, isTried, languageOf, plural, readText, splitLines } from '@codedecay/core';
import type { CollectContext, Collected } from '../adapter';
import type { MutationReport } from '../formats/mutation-json';
import { collectFromReports } from '../reports';
import { runStryker } from './mutate';
import type { CommandPlan, DrivenPlan, StrykerPlan } from './plan';
import { widen } from './ranges';
import { readMutants } from './report';
import type { Targets } from './wrapper';

type Context = CollectContext<StrykerPlan>;

export function collectStryker(context: Context): Promise<Collected> {
  const { plan } = context;
  context.requireCommands();
  return plan.mode === 'driven' ? fromTargets(context, plan) : fromCommand(context, plan);
}

async function fromTargets(context: Context, plan: DrivenPlan): Promise<Collected> {
  const { mutants, ...rest } = await runStryker(context, plan, targetsOf(context));
  if (rest.skipped || (rest.failure && mutants.length === 0)) return rest;
  const invalid = mutants.filter(({ status }) => status === 'invalid').length;
  if (rest.failure || invalid === 0 || mutants.some(isTried)) return { ...rest, mutants };
  return {
    ...rest,
    skipped: `No mutant could be tried: ${plural(invalid, 'mutant')} did not compile or did not load.`,
  };
}

function targetsOf({ focus, folder, sourceFiles }: Context): Targets {
  const files = (focus ? Object.keys(focus) : sourceFiles()).filter(
    (file) => languageOf(file) === 'javascript' || /\.(vue|svelte)$/.test(file),
  );
  return Object.fromEntries(
    files.map((file) => {
      const text = readText(folder.workspace.path(file));
      const changed = focus?.[file];
      return [file, changed ? widen(file, text, changed) : [[1, splitLines(text).length + 1]]];
    }),
  );
}

function fromCommand(context: Context, { command, reportPath }: CommandPlan): Promise<Collected> {
  return collectFromReports(
    context,
    { command, patterns: [reportPath] },
    async ([found, ...others], exit) => {
      if (!found || others.length > 0) {
        throw new CheckFailure(
          'missing-config',
          `${reportPath} is more than one file. Set reportPath to the JSON report.`,
        );
      }
      const { report, observed } = await readMutants(found, context);
      if (!observed.failure && !observed.mutants.some(isTried)) {
        throw new CheckFailure(
          'no-evidence',
          `${reportPath} shows no mutant that was tried in this project. Check the "mutate" list of Stryker's config.`,
        );
      }
      // Stryker's own threshold looks at the whole project. Which survivors count is for the gate to say.
      return { ...observed, failure: observed.failure ?? (missesOwnThreshold(report) ? undefined : exit) };
    },
  );
}

function missesOwnThreshold({ mutants, breakScore = 0 }: MutationReport): boolean {
  return 100 * mutants.filter(isKilled).length < breakScore * mutants.filter(isTried).length;
}
