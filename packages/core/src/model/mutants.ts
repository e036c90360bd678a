import type { Mutant } from './evidence';
import type { LineRange } from './lines';

export const isKilled = ({ status }: Mutant) => status === 'killed' || status === 'timeout';
export const isAlive = ({ status }: Mutant) => status === 'survived' || status === 'no-coverage';

/** Only these count towards a score. */
export const isTried = (mutant: Mutant) => isKilled(mutant) || isAlive(mutant);

/** Lines and columns count from 1, and the end column is excluded: a `Mutant` is the span of itself. */
export type Span = Pick<Mutant, 'line' | 'column' | 'endLine' | 'endColumn'>;

/** By workspace-relative file: whole lines, or exact spans. The mutants that lie wholly inside are tried. */
export type MutationTargets = Record<string, (LineRange | Span)[]>;

/** The tests that a report names beside a mutant: the run of a killed one stops at the test that kills it. */
export const testsOf = ({ killedBy, ranBy }: Mutant) => killedBy ?? ranBy;
