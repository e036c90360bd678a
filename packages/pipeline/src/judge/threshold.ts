export function isBelow(part: number, whole: number, percent: number): boolean {
  return part * 100 < percent * whole - 1e-9;
}
