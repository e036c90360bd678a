import type { Mutant } from './evidence';

export const isKilled = ({ status }: Mutant) => status === 'killed' || status === 'timeout';
export const isAlive = ({ status }: Mutant) => status === 'survived' || status === 'no-coverage';

/** Only these count towards a score. */
export const isTried = (mutant: Mutant) => isKilled(mutant) || isAlive(mutant);
