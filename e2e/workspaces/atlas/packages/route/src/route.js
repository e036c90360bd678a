import { toKilometres } from '@atlas/units';

export function length(legs) {
  return toKilometres(legs.reduce((sum, leg) => sum + leg, 0));
}
