import { nextTurn, type Steps } from '#protocol';

/**
 * Does long work a step to a turn of the event loop, so that the host never freezes. It does one chore at a time,
 * since each holds its half-built result in memory.
 */
export class Chores {
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(steps: Steps<Result>): Promise<Result> {
    const chore = this.#last.then(async () => {
      for (;;) {
        await new Promise<void>((resolve) => nextTurn(resolve));
        const step = steps.next();
        if (step.done) return step.value;
      }
    });
    this.#last = chore.then(ignore, ignore);
    return chore;
  }
}

const ignore = () => {};
