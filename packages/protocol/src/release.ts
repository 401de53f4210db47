/** A step that returns a promise is waited for. */
type Step = () => unknown;

/** What one end does to let go of a connection, in the order it is done. */
interface ReleaseSteps {
  stopCalls: Step;
  withdrawForms: Step;
  settleCalls: Step;
  dropRegistrations: Step;
}

/** Makes the release of a connection happen once and in order, however many ask for it and whenever. */
export class ReleaseCoordinator {
  /** Resolves when a release has completed. Never rejects. */
  readonly released: Promise<void>;
  readonly #steps: ReleaseSteps;
  readonly #onError: (error: unknown) => void;
  #complete = () => {};
  #started = false;

  /** A step that fails is reported to `onError`, and the later steps still run. */
  constructor(steps: ReleaseSteps, onError: (error: unknown) => void) {
    this.#steps = steps;
    this.#onError = onError;
    this.released = new Promise((resolve) => {
      this.#complete = resolve;
    });
  }

  /** Runs the steps up to the first that waits before it returns, so no new call can slip in. */
  release(): Promise<void> {
    if (!this.#started) {
      this.#started = true;
      void this.#run();
    }
    return this.released;
  }

  async #run(): Promise<void> {
    const { stopCalls, withdrawForms, settleCalls, dropRegistrations } = this.#steps;
    for (const step of [stopCalls, withdrawForms, settleCalls, dropRegistrations]) {
      try {
        const waiting = step();
        if (waiting instanceof Promise) await waiting;
      } catch (error) {
        this.#report(error);
      }
    }
    this.#complete();
  }

  #report(error: unknown): void {
    try {
      this.#onError(error);
    } catch {
      // There is nobody left to tell, and everyone who waits for the release must still see it end.
    }
  }
}
