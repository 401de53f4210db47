import { onAbort } from '#protocol';
import { Refusal } from './refusal.js';

/** One request, in a session and on the host's own handler. */
interface Mirrored<Reply> {
  /** Aborts when the request must close unanswered. */
  readonly signal: AbortSignal;
  /** Raises it in the session, and calls back once it can be answered there. */
  ask(onRaised: () => void): Promise<Reply>;
  show(signal: AbortSignal): Reply | Promise<Reply>;
  /** Gives the handler's answer to the session, as a client would. Undefined if the host must refuse it. */
  submit(reply: Reply): Promise<void> | undefined;
}

/**
 * The session stays the judge of which answer came first. What the host must refuse, a throw or an invalid
 * answer, goes straight to the host, and so ends the call as it would outside a session.
 */
export function mirror<Reply>({ signal, ask, show, submit }: Mirrored<Reply>): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const over = new AbortController();
    const unwatch = onAbort(signal, () => over.abort(signal.reason));
    let shown: Promise<void> | undefined;
    const relay = async () => {
      const reply = await show(over.signal);
      if (over.signal.aborted) return;
      const submitted = submit(reply);
      if (submitted) await submitted;
      else resolve(reply);
    };
    const onTrouble = (error: unknown) => {
      if (!over.signal.aborted && !(error instanceof Refusal && error.code === 'already_resolved'))
        reject(error);
    };
    const onRaised = () => {
      if (!over.signal.aborted) shown = relay().catch(onTrouble);
    };
    ask(onRaised)
      .finally(async () => {
        unwatch();
        over.abort(new DOMException('The request is over.', 'AbortError'));
        // A call that is ending waits for its form to leave the screen.
        if (signal.aborted) await shown;
      })
      .then(resolve, reject);
  });
}
