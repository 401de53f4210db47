import { whyWithdrawn } from '#contract';
import { inert, onAbort, systemClock } from '#protocol';
import type { Dialog } from './dialog.js';
import { DOUBLED_MS, discardKeys } from './keys.js';
import type { Input, Output } from './streams.js';

/** Where to ask. Unless both streams are terminals, there is nobody to ask. */
export interface TerminalOptions {
  /** Default: standard input. */
  readonly input?: Input;
  /** Default: standard error, which leaves standard output to data. */
  readonly output?: Output;
}

/** Why a request got no answer. */
type Unanswered = 'cancelled' | 'withdrawn' | 'unattended';

interface Request<Reply> {
  readonly signal: AbortSignal;
  /** Whether keys pressed before it was shown must not count. */
  readonly deliberate: boolean;
  ask(dialog: Dialog): Promise<Reply>;
  unanswered(why: Unanswered): Reply;
}

interface Queue {
  last: Promise<unknown>;
  /** Until when a key may still be meant for the request before. */
  lateKeysUntil: number;
}

const FOOTINGS = {
  cancelled: 'Cancelled.',
  withdrawn: 'Withdrawn: this no longer needs an answer.',
  unattended: 'The input has ended.',
};
/** Long enough to read what the terminal has kept. */
const FLUSH_MS = 30;
/** Long enough for a person to notice that their form has gone. */
const NOTICE_MS = 700;

/** There is one keyboard, however many handlers read it. */
const queues = new WeakMap<Input, Queue>();

const isAttended = (input: Input, output: Output) =>
  input.isTTY && output.isTTY && input.readable && output.writable;

async function show<Reply>(request: Request<Reply>, input: Input, output: Output, queue: Queue) {
  const { Dialog, Interrupted } = await import('./dialog.js');
  if (request.signal.aborted) return request.unanswered('withdrawn');
  if (!isAttended(input, output)) return request.unanswered('unattended');

  const stop = new AbortController();
  const dialog = new Dialog(input, output, stop);
  const { isRaw = false, readableFlowing } = input;
  const unwatch = onAbort(request.signal, () => stop.abort('withdrawn'));
  const hangUp = () => stop.abort('unattended');
  input.on('end', hangUp).on('close', hangUp).on('error', hangUp);
  output.on('error', hangUp);
  try {
    const discardMs = Math.max(request.deliberate ? FLUSH_MS : 0, queue.lateKeysUntil - systemClock.now());
    if (discardMs > 0) await discardKeys(input, discardMs, stop);
    if (stop.signal.aborted) return request.unanswered(stop.signal.reason);
    return await request.ask(dialog);
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    const why: Unanswered = stop.signal.reason ?? 'cancelled';
    const cause = why === 'withdrawn' && whyWithdrawn(request.signal.reason);
    dialog.screen.footing(cause ? `Withdrawn: ${inert(cause)}.` : FOOTINGS[why]);
    return request.unanswered(why);
  } finally {
    queue.lateKeysUntil = systemClock.now() + (stop.signal.reason === 'withdrawn' ? NOTICE_MS : DOUBLED_MS);
    unwatch();
    input.setRawMode?.(isRaw);
    if (readableFlowing) input.resume();
    else input.pause();
    // A terminal that has hung up reports its failed writes a moment later.
    await new Promise(setImmediate);
    input.off('end', hangUp).off('close', hangUp).off('error', hangUp);
    output.off('error', hangUp);
  }
}

/** Shows a request once those before it have closed, and leaves the terminal as it found it. */
export function enqueue<Reply>(options: TerminalOptions, request: Request<Reply>): Promise<Reply> {
  const { input = process.stdin, output = process.stderr } = options;
  if (request.signal.aborted) return Promise.resolve(request.unanswered('withdrawn'));
  if (!isAttended(input, output)) return Promise.resolve(request.unanswered('unattended'));
  const queue = queues.get(input) ?? { last: Promise.resolve(), lateKeysUntil: -Infinity };
  queues.set(input, queue);
  return new Promise((resolve, reject) => {
    // One that is withdrawn while it waits its turn must not hold its call up.
    const unwatch = onAbort(request.signal, () => resolve(request.unanswered('withdrawn')));
    const take = () => {
      unwatch();
      return show(request, input, output, queue);
    };
    queue.last = queue.last.then(take).then(resolve, reject);
  });
}
