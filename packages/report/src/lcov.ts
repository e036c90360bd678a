import { compareText, lineRan, type FileCoverage } from '@codedecay/core';
import { oneLine } from './wording';

/** All checks' coverage as one LCOV file. A count is 1 or 0: counts from different tools do not add up. */
export function renderLcov(coverage: Map<string, FileCoverage>): string {
  return [...coverage]
    .sort(([a], [b]) => compareText(a, b))
    .map(([file, { lines }]) => {
      const records = [];
      let hit = 0;
      for (let line = 1; line <= lines.length; line++) {
        const ran = lineRan(lines, line);
        if (ran !== undefined) records.push(`DA:${line},${Number(ran)}\n`);
        if (ran) hit++;
      }
      return records.length > 0
        ? `SF:${oneLine(file)}\n${records.join('')}LF:${records.length}\nLH:${hit}\nend_of_record\n`
        : '';
    })
    .join('');
}
