import { isAlive, memoize, sha256, Tokens } from '@codedecay/core';
import type { Mutant, MutationTargets, TokenPlace } from '@codedecay/core';
import type { CollectContext, Kept } from '../adapter';
import { idOf, placesIn } from './faults';
import { toSpan } from './wrapper';

/** A mutant with what Stryker saw of it, at a place that no comment moves. */
type Stored = Pick<Mutant, 'mutator' | 'replacement' | 'description' | 'status' | 'ranBy'> & {
  from: TokenPlace;
  to: TokenPlace;
  isRefused: boolean;
};

export interface Recalled {
  /** The targets for which Stryker has to start. */
  targets: MutationTargets;
  /** The mutants that it need not try, by the id that it knows. */
  mutants: Map<string, Mutant & { isRefused: boolean }>;
}

/** The mutants that Stryker has listed in earlier runs, so that it need not start for a file that has not changed. */
export class MutantLists {
  private readonly record: Record<string, Kept<Stored[]>>;
  private readonly viewOf = memoize((file: string) => ({
    tokens: new Tokens(file, this.textOf(file)),
    ...placesIn(this.textOf(file)),
  }));

  constructor(
    context: CollectContext<unknown>,
    private readonly textOf: (file: string) => string,
    private readonly targets: MutationTargets,
    /** Stryker's word for a survivor then stands, for as long as no test changes. */
    private readonly trustsSurvivors: boolean,
  ) {
    this.record = context.memory<Stored[]>(trustsSurvivors ? 'lists with survivors' : 'lists');
  }

  recall(isDecided: (mutant: Mutant) => boolean): Recalled {
    const recalled: Recalled = { targets: {}, mutants: new Map() };
    for (const [file, ranges] of Object.entries(this.targets)) {
      const { tokens, placeOf } = this.viewOf(file);
      const listed = this.record[this.keyOf(file)]?.value.map(({ from, to, ...rest }) => {
        const [start, end] = [placeOf(tokens.offsetOf(from)), placeOf(tokens.offsetOf(to))];
        return { file, ...start, endLine: end.line, endColumn: end.column, ...rest };
      });
      const known = listed?.filter(
        (mutant) => mutant.isRefused || (this.trustsSurvivors && isAlive(mutant)) || isDecided(mutant),
      );
      for (const mutant of known ?? []) recalled.mutants.set(idOf(mutant), mutant);
      if (!known || known.length !== listed?.length) recalled.targets[file] = ranges;
    }
    return recalled;
  }

  keep(mutants: (Mutant & { isRefused: boolean })[]): void {
    for (const file of Object.keys(this.targets)) {
      const { tokens, offsetOf } = this.viewOf(file);
      const value = mutants
        .filter((mutant) => mutant.file === file)
        .map(
          ({
            line,
            column,
            endLine = line,
            endColumn,
            mutator,
            replacement,
            description,
            status,
            ranBy,
            isRefused,
          }) => ({
            from: tokens.startAt(offsetOf(line, column)),
            to: tokens.endAt(offsetOf(endLine, endColumn)),
            ...{ mutator, replacement, description, status, isRefused },
            ranBy: status === 'survived' ? ranBy : undefined,
          }),
        );
      this.record[this.keyOf(file)] = { value, file, restsOn: this.trustsSurvivors ? 'all tests' : 'file' };
    }
  }

  private keyOf(file: string): string {
    const { tokens, offsetOf } = this.viewOf(file);
    const spans = this.targets[file]
      ?.map(toSpan)
      .map(({ line, column, endLine, endColumn }) => [
        tokens.startAt(offsetOf(line, column)),
        tokens.endAt(offsetOf(endLine, endColumn)),
      ]);
    return sha256(JSON.stringify([file, tokens.digest, spans]));
  }
}
