import {
  type AskedCall,
  type FormOrigin,
  fromWindowSchema,
  type HandlerPermission,
  handlerPermissionSchema,
  type Question,
  type ToWindow,
} from '#contract';
import {
  ANY_DEPTH,
  type Answer,
  check,
  checkAnswer,
  clip,
  describeIssues,
  type Form,
  type Issue,
  type OpenPort,
  onAbort,
  openPort,
  type PortLike,
  toWireValue,
} from '#protocol';
import { withTerms } from './permission-text.js';

type Withdrawable = { readonly signal: AbortSignal };

/** A host's two handlers, which show each request in every attached window. */
export interface PortPrompts {
  onInteraction(form: Form, context: FormOrigin & Withdrawable): Promise<Answer>;
  onPermission(
    call: AskedCall,
    context: {
      readonly signal: AbortSignal;
      readonly reason?: string;
      readonly approvers?: readonly string[];
    },
  ): Promise<HandlerPermission>;
  /** Adds the window at the other end of `port`, until either end closes it or the returned function is called. */
  attach(port: PortLike): () => void;
}

type Checked<Reply> = { readonly answer: Reply } | { readonly issues: readonly Issue[] };

interface Request {
  readonly message: ToWindow & Question;
  /** The windows that could not show it, each with its error if it tried. */
  readonly failed: Map<OpenPort, string | undefined>;
  /** Ends the request if the answer is valid, and otherwise says what is wrong with it. */
  take(answer: unknown): string | undefined;
  fail(error: Error): void;
}

function checkPermission(given: unknown): Checked<HandlerPermission> {
  const checked = check(handlerPermissionSchema, given);
  return checked.success ? { answer: checked.data } : checked.error;
}

/** The requests that wait, and the windows that show them. */
class Board {
  readonly #requests = new Map<number, Request>();
  readonly #windows = new Set<OpenPort>();
  #count = 0;

  ask<Reply>(
    question: Question,
    judge: (given: unknown) => Checked<Reply>,
    signal: AbortSignal,
    ifWithdrawn: Reply,
  ): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (signal.aborted) return resolve(ifWithdrawn);
      // What a port cannot carry must fail this request, and not look like the loss of every window.
      toWireValue(question, ANY_DEPTH);
      const id = ++this.#count;
      const end = (settle: () => void) => {
        unwatch();
        this.#requests.delete(id);
        this.#tellAll({ type: 'close', id });
        settle();
      };
      const unwatch = onAbort(signal, () => end(() => resolve(ifWithdrawn)));
      const take = (given: unknown) => {
        const checked = judge(given);
        if ('issues' in checked) return describeIssues(checked.issues);
        end(() => resolve(checked.answer));
        return undefined;
      };
      const message = { ...question, id };
      this.#requests.set(id, { message, failed: new Map(), take, fail: (error) => end(() => reject(error)) });
      this.#tellAll(message);
    });
  }

  attach(port: PortLike): () => void {
    const detach = () => {
      if (!this.#windows.delete(window)) return;
      window.close();
      for (const request of this.#requests.values()) this.#failIfNoneCanShow(request);
    };
    const window: OpenPort = openPort(port, { message: (data) => this.#hear(window, data), closed: detach });
    this.#windows.add(window);
    for (const { message } of this.#requests.values()) window.post(message);
    return detach;
  }

  #hear(window: OpenPort, data: unknown): void {
    const said = check(fromWindowSchema, data).data;
    const request = said && this.#requests.get(said.id);
    if (!request || !this.#windows.has(window)) return;
    if (said.type === 'answer') {
      const problem = request.take(said.answer);
      if (problem) window.post({ ...request.message, problem });
      return;
    }
    request.failed.set(window, said.message && clip(said.message));
    this.#failIfNoneCanShow(request);
  }

  #failIfNoneCanShow({ failed, fail }: Request): void {
    const windows = [...this.#windows];
    const error = windows.map((window) => failed.get(window)).find((message) => message !== undefined);
    if (error !== undefined && windows.every((window) => failed.has(window))) fail(new Error(error));
  }

  #tellAll(message: ToWindow): void {
    for (const window of this.#windows) window.post(message);
  }
}

/**
 * Takes a host's forms and permission prompts to windows, each of which runs `answerPrompts`. A request waits
 * while there is no window, and closes in all of them at the first valid answer.
 */
export function portPrompts(): PortPrompts {
  const board = new Board();
  return {
    onInteraction: (form, { signal, interactionId, invocationId, sessionId, tool }) =>
      board.ask<Answer>(
        { type: 'form', form, origin: { interactionId, invocationId, sessionId, tool } },
        (given) => checkAnswer(form.fields, given),
        signal,
        { action: 'cancel' },
      ),
    onPermission: (call, context) =>
      board.ask({ type: 'permission', call: withTerms(call, context) }, checkPermission, context.signal, {
        decision: 'deny',
        by: 'nobody',
      }),
    attach: (port) => board.attach(port),
  };
}
