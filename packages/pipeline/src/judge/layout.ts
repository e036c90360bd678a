import { didRun, lazy, linesOf, memoize, structureOf } from '@codedecay/core';
import type { FileCoverage, LineRange, Outline, Structure } from '@codedecay/core';

/** A function, or without a name the whole file, in which nothing ran. */
export interface DeadPart {
  name?: string;
  lines: LineRange;
}

const holds = ([first, last]: LineRange, line: number) => first <= line && line <= last;

/** Where things lie in one source file, and which of them tests have run. */
export class Layout {
  private readonly structure = lazy((): Structure => {
    const functions = () =>
      (this.outline().functions ?? []).map(({ name, first, last }): Structure['functions'][number] => ({
        name,
        lines: [first, last],
        body: this.outline().headers.get(first) ?? [Math.min(first + 1, last), last],
      }));
    // Each line that goes on with a statement names the first.
    const statements = () => [
      ...new Map([...(this.outline().starts ?? [])].map(([line, first]) => [first, line])),
    ];
    return (
      structureOf(this.file, this.text) ?? {
        functions: functions(),
        statements: statements(),
        blocks: [],
        guarded: [],
      }
    );
  });

  private readonly deadParts = lazy((): DeadPart[] => {
    const { coverage } = this;
    if (!coverage?.lines.includes('1')) return [{ lines: this.all }];
    const outline = this.outline();
    return this.structure().functions.filter(({ body }) => {
      const ran = linesOf(body).map((line) =>
        outline.code.has(line) ? didRun(coverage, outline, line) : undefined,
      );
      return ran.includes(false) && !ran.includes(true);
    });
  });

  /** For a line that no test runs. The outermost part counts. */
  readonly deadPartAt = memoize((line: number) => this.deadParts().find(({ lines }) => holds(lines, line)));

  constructor(
    readonly file: string,
    readonly text: string,
    readonly outline: () => Outline,
    private readonly coverage?: FileCoverage,
  ) {}

  get all(): LineRange {
    return [1, this.text.split('\n').length];
  }

  isUnrun(line: number): boolean {
    return this.coverage !== undefined && didRun(this.coverage, this.outline(), line) === false;
  }

  /** The statement that a line belongs to, without the blocks within it. */
  statementAt(line: number): LineRange {
    const { statements, blocks } = this.structure();
    let [first, last] = statements.findLast((lines) => holds(lines, line)) ?? [line, line];
    for (const [opens, closes] of blocks.filter(([from, to]) => first <= from && to <= last)) {
      if (opens >= line) last = Math.min(last, opens);
      else if (closes <= line) first = Math.max(first, closes);
    }
    return [first, last];
  }

  /** The named functions around a line, the outermost first. */
  functionsAt(line: number): Structure['functions'] {
    return this.structure().functions.filter(({ lines }) => holds(lines, line));
  }

  get guarded(): Structure['guarded'] {
    return this.structure().guarded;
  }
}
