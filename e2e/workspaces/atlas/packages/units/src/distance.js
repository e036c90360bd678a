export function toKilometres(metres) {
  return metres / 1000;
}

export function toMiles(metres) {
  return metres / 1609.344;
}
