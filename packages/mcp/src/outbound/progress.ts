// MCP wants a number in every report of progress, and a greater one each time. Pure.
import type { Progress } from '#protocol';

/** The `current` of a report that says only that the call is still there. */
export const NO_FURTHER = -Infinity;

/** Too little to be seen, or to get ahead of the tool's next figure. */
const justPast = (figure: number) => figure + Math.max(2 ** -20, Math.abs(figure) * 2 ** -50);

/** Gives the figures of one call: the tool's own, wherever those increase. */
export class Meter {
  #last: number | undefined;
  #total: number | undefined;

  /** Undefined once the numbers have run out. */
  read({
    current,
    total,
    message,
  }: Progress): { progress: number; total?: number; message?: string } | undefined {
    const last = this.#last;
    const given = current ?? Math.floor(last ?? 0) + 1;
    const progress = given > (last ?? NO_FURTHER) ? given : last === undefined ? 0 : justPast(last);
    if (!Number.isFinite(progress)) return undefined;
    this.#last = progress;
    if (given !== NO_FURTHER) this.#total = total;
    const isPastTotal = progress !== given && progress > (this.#total ?? Infinity);
    return { progress, total: isPastTotal ? undefined : this.#total, message };
  }
}
