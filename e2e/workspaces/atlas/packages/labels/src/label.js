export function label(name) {
  return name.trim().toUpperCase();
}
