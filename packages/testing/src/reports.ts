/** One adapter's entry in a report. It fails unless there is exactly one. */
export function entryOf(report, kind, project?) {
  const entries = report.toolAdapters.filter(
    (entry) => entry.kind === kind && (!project || entry.project === project),
  );
  if (entries.length !== 1)
    throw new Error(`Expected one ${kind} entry, but got: ${JSON.stringify(report.toolAdapters, null, 2)}`);
  return entries[0];
}

/** The changed lines by file and class, without the empty classes. */
export function classesOf(report) {
  const classes = ['proven', 'executed', 'weak', 'uncovered', 'unmeasured'];
  return Object.fromEntries(
    report.change.files.map((file) => [
      file.file,
      Object.fromEntries(classes.filter((name) => file[name].length > 0).map((name) => [name, file[name]])),
    ]),
  );
}

/** The failing findings as `rule file:line`. */
export function failuresOf(report) {
  return report.findings
    .filter(({ failing }) => failing)
    .map(({ rule, file, line }) => [rule, [file, line].filter(Boolean).join(':')].join(' ').trim());
}
