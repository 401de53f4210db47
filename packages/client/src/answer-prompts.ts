import type { AskedCall, FormOrigin, FromWindow, HandlerPermission, Question, ToWindow } from '#contract';
import {
  ANY_DEPTH,
  type AnswerInput,
  backoffMs,
  copyOf,
  type Form,
  isRecord,
  messageOf,
  openPort,
  type PortLike,
  pause,
  systemClock,
  toWireValue,
} from '#protocol';

interface Asking {
  /** Aborts when the request is over: answered in another window, withdrawn, or cut off with the port. */
  readonly signal: AbortSignal;
  /** Set when it is asked again: what was wrong with the last answer. */
  readonly problem: string | undefined;
}

/** How a window shows requests. It ignores the kind that it has no handler for. */
export interface WindowPrompts {
  onInteraction?(form: Form, context: FormOrigin & Asking): AnswerInput | Promise<AnswerInput>;
  onPermission?(call: AskedCall, context: Asking): HandlerPermission | Promise<HandlerPermission>;
}

/** After this many invalid answers it may be a program that answers, and asking at once would spin. */
const PROMPT_RETRIES = 3;

const isToWindow = (data: unknown): data is ToWindow =>
  isRecord(data) &&
  typeof data.id === 'number' &&
  ['form', 'permission', 'close'].includes(String(data.type));

function showerOf(question: Question, prompts: WindowPrompts): ((asking: Asking) => unknown) | undefined {
  if (question.type === 'permission')
    return prompts.onPermission && ((asking) => prompts.onPermission?.(question.call, asking));
  return (
    prompts.onInteraction &&
    ((asking) => prompts.onInteraction?.(question.form, { ...question.origin, ...asking }))
  );
}

/** A plain copy, since a port cannot carry the proxies that UI frameworks keep their state in. */
function sendable(answer: unknown): { readonly answer: unknown } | { readonly problem: string } {
  try {
    return { answer: copyOf(toWireValue(answer, ANY_DEPTH)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/**
 * Shows, in a window, the requests of the `portPrompts` at the other end of `port`. The returned function closes
 * the port and what is shown here, and leaves those requests waiting for another window.
 */
export function answerPrompts(port: PortLike, prompts: WindowPrompts): () => void {
  if (typeof prompts?.onInteraction !== 'function' && typeof prompts?.onPermission !== 'function')
    throw new TypeError(
      'answerPrompts needs onInteraction or onPermission, such as webPrompts(element) gives.',
    );
  const open = new Map<number, { readonly over: AbortController; tries: number }>();
  let isStopped = false;

  const show = async (message: ToWindow & Question): Promise<unknown> => {
    const { id, problem } = message;
    const shower = showerOf(message, prompts);
    if (!shower) return main.post({ type: 'failure', id } satisfies FromWindow);
    const request = open.get(id) ?? { over: new AbortController(), tries: 0 };
    const { signal } = request.over;
    open.set(id, request);
    const excess = request.tries++ - PROMPT_RETRIES;
    if (excess > 0) await pause(systemClock, backoffMs(excess, 10, 1_000, 1), 'request', signal);
    // A handler settles when its signal aborts, and what it gives then is nobody's answer.
    const say = (reply: FromWindow) => signal.aborted || main.post(reply);
    try {
      if (signal.aborted) return undefined;
      const reply = sendable(await shower({ signal, problem }));
      return 'answer' in reply
        ? say({ type: 'answer', id, ...reply })
        : signal.aborted || show({ ...message, ...reply });
    } catch (error) {
      return say({ type: 'failure', id, message: messageOf(error) });
    }
  };
  const close = (id: number) => {
    open.get(id)?.over.abort(new DOMException('The request is over.', 'AbortError'));
    open.delete(id);
  };
  const stop = () => {
    if (isStopped) return;
    isStopped = true;
    main.close();
    for (const id of open.keys()) close(id);
  };
  const main = openPort(port, {
    message(data) {
      if (isStopped || !isToWindow(data)) return;
      if (data.type === 'close') close(data.id);
      else void show(data);
    },
    closed: stop,
  });
  return stop;
}
