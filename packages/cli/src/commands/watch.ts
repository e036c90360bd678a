import {
  gapsOf,
  oneLine,
  renderClosingLine,
  renderFindings,
  renderRecap,
  wantsColor,
} from '@codedecay/report';
import * as runners from '@codedecay/runners';
import { interruptible } from './output';
import { baseOf } from './run';

/** More would push the first of them off the screen. */
const GAPS_IN_FULL = 3;

interface WatchFlags {
  cwd: string;
  base?: string;
}

export async function watch(flags: WatchFlags): Promise<number> {
  const { stdout } = process;
  const color = wantsColor(stdout);
  const show = (text: string) => stdout.write(`${stdout.isTTY ? '\x1b[H\x1b[2J' : '\n'}${text}`);
  const observer: runners.WatchObserver = {
    onBegin: () => stdout.write('Checking…\n'),
    onProblem: (message) => show(`✖ ${oneLine(message)}\nWaiting for a save.\n`),
    onReport(report, isFinal) {
      const recap = () => renderRecap(report, color, { columns: stdout.columns, withWarnings: true });
      const gaps = isFinal && gapsOf(report).length <= GAPS_IN_FULL ? renderFindings(report, color) : recap();
      show(
        isFinal
          ? `${gaps}\n${renderClosingLine(report, color)}\nWaiting for a save.\n`
          : `${gaps || 'No gap is left.\n'}Checking the rest…\n`,
      );
    },
  };
  await interruptible((signal) => runners.watch({ cwd: flags.cwd, base: baseOf(flags), signal }, observer));
  return 0;
}

export async function lsp(flags: WatchFlags): Promise<number> {
  const { serve } = await import('../lsp/server');
  await interruptible((signal) => serve({ cwd: flags.cwd, base: baseOf(flags) }, signal));
  return 0;
}
