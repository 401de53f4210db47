import { nextTurn, type Steps } from '#protocol';

/** A chore of up to this many bytes takes only a few steps. */
const LIGHT_BYTES = 2 * 1024 * 1024;

/**
 * Does long work a step to a turn of the event loop, so that the host never freezes. Chores wait in line, since each
 * holds its half-built result in memory. Light ones have a line of their own, so that a run of heavy ones delays none.
 */
export class Chores {
  readonly #last = { light: Promise.resolve(), heavy: Promise.resolve() };

  run<Result>(steps: Steps<Result>, bytes: number): Promise<Result> {
    const line = bytes <= LIGHT_BYTES ? 'light' : 'heavy';
    const chore = this.#last[line].then(async () => {
      for (;;) {
        await new Promise<void>((resolve) => nextTurn(resolve));
        const step = steps.next();
        if (step.done) return step.value;
      }
    });
    this.#last[line] = chore.then(ignore, ignore);
    return chore;
  }
}

const ignore = () => {};
