// What a command that reads many patients says on standard error while it works.
import { printable } from '../cohort/output/text-table.js';
import type { InputProblem } from '../cohort/sources/options.js';

/** The command finished, but left out lines, rows or files that it could not read. */
export const EXIT_INCOMPLETE = 2;

const SHOWN_OF_A_KIND = 5;
const REDRAW_MS = 100;
const BAR_WIDTH = 30;

export class TerminalReport {
  private readonly counts = new Map<string, number>();
  private lost = 0;
  private drawnAt = performance.now();
  private isDrawn = false;

  constructor(private readonly showsAll: boolean) {}

  readonly onProblem = ({ place, message, lost }: InputProblem): void => {
    const kind = message.replace(/(?<= )\d+\b/g, 'N');
    const count = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, count);
    if (lost) this.lost++;
    if (this.showsAll || count <= SHOWN_OF_A_KIND) this.say(`${place}: ${message}.`);
  };

  readonly onProgress = (stage: string, share: number): void => {
    if (!process.stderr.isTTY || performance.now() - this.drawnAt < REDRAW_MS) return;
    const bar = '█'.repeat(Math.round(Math.min(share, 1) * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    process.stderr.write(`\r${stage} ${bar} ${Math.floor(100 * share)}%\x1b[K`);
    this.drawnAt = performance.now();
    this.isDrawn = true;
  };

  /** Call before writing to the same terminal. */
  clearBar(): void {
    if (this.isDrawn) process.stderr.write('\r\x1b[K');
    this.isDrawn = false;
  }

  say(line: string): void {
    this.clearBar();
    console.error(printable(line));
  }

  finish(): void {
    this.clearBar();
    for (const [kind, count] of this.showsAll ? [] : this.counts) {
      if (count > SHOWN_OF_A_KIND) this.say(`${count - SHOWN_OF_A_KIND} more like this (--all-problems): ${kind}.`);
    }
    if (this.lost === 0) return;
    this.say(
      `The results are incomplete: ${this.lost} ${this.lost === 1 ? 'part' : 'parts'} of the input could not be read.`,
    );
    process.exitCode = EXIT_INCOMPLETE;
  }
}
