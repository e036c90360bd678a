/** Amounts are in cents. */
export function withTax(net: number): number {
  return Math.round(net * 1.2);
}

export function refund(paid: number): number {
  return -paid;
}
