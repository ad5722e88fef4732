// What a command that reads many patients says on standard error while it works.
import { printable } from '../cohort/output/text-table.js';
import type { InputProblem } from '../cohort/sources/options.js';

/** The command finished, but left out lines, rows or files that it could not read. */
export const EXIT_INCOMPLETE = 2;

const SHOWN_OF_A_KIND = 5;
const REDRAW_MS = 100;
const BAR_WIDTH = 30;

export class TerminalReport {
  private readonly kinds = new Map<string, { places: Set<string>; unshown: number }>();
  /** How many lines, rows and files have been left out. */
  lost = 0;
  private drawnAt = performance.now();
  private isDrawn = false;

  constructor(private readonly showsAll: boolean) {}

  readonly onProblem = ({ place, message, lost }: InputProblem): void => {
    const kind = message.replace(/(?<= )\d+\b/g, 'N');
    const seen = this.kinds.get(kind) ?? { places: new Set(), unshown: 0 };
    this.kinds.set(kind, seen);
    if (lost) this.lost++;
    if (!seen.places.has(place) && (this.showsAll || seen.places.size < SHOWN_OF_A_KIND)) {
      if (seen.places.size < SHOWN_OF_A_KIND) seen.places.add(place);
      this.say(`${place}: ${message}.`);
    } else {
      seen.unshown++;
    }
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
    for (const [kind, { places, unshown }] of this.kinds) {
      const hint = places.size > 1 && !this.showsAll ? ' (--all-problems)' : '';
      if (unshown > 0) this.say(`${unshown} more like this${hint}: ${kind}.`);
    }
    if (this.lost === 0) return;
    this.say(
      `The results are incomplete: ${this.lost} ${this.lost === 1 ? 'part' : 'parts'} of the input could not be read.`,
    );
    process.exitCode = EXIT_INCOMPLETE;
  }
}
