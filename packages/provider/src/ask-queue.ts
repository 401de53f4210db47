import { type Answer, type FormRequest, onAbort, type ProviderFrame } from '#protocol';

interface Pending {
  readonly interactionId: string;
  readonly request: FormRequest;
  readonly signal: AbortSignal | undefined;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
  unwatch?: () => void;
}

/** One call's forms. The host allows one at a time, so the first in the list is open and the rest wait. */
export class AskQueue {
  readonly #invocationId: string;
  readonly #send: (frame: ProviderFrame) => Promise<void>;
  #pending: Pending[] = [];
  #count = 0;
  #onIdle: (() => void) | undefined;

  constructor(invocationId: string, send: (frame: ProviderFrame) => Promise<void>) {
    this.#invocationId = invocationId;
    this.#send = send;
  }

  get isOpen(): boolean {
    return this.#pending.length > 0;
  }

  /** Resolves when no form is open. For one waiter: the sender of the call's stream. */
  idle(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle = resolve;
    });
  }

  ask(request: FormRequest, signal: AbortSignal | undefined): Promise<Answer> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const ask: Pending = { interactionId: String(++this.#count), request, signal, resolve, reject };
      if (signal) {
        ask.unwatch = onAbort(signal, () => {
          if (this.#pending[0] === ask) this.#withdraw(ask);
          reject(signal.reason);
          this.#remove(ask);
        });
      }
      if (this.#pending.push(ask) === 1) this.#open(ask);
    });
  }

  /** An answer to any but the open form crossed its withdrawal, and is dropped. */
  answer(interactionId: string, answer: Answer): void {
    const [open] = this.#pending;
    if (open?.interactionId !== interactionId) return;
    open.resolve(answer);
    this.#remove(open);
  }

  /** Puts a new host right about the forms. `known` is the last that it has heard of. */
  reattach(known: string | undefined): void {
    const [open] = this.#pending;
    if (open?.interactionId === known) return;
    if (known !== undefined) this.#withdraw({ interactionId: known });
    if (open) this.#open(open);
  }

  /** The tool has finished, and the host must see no open form before its result. */
  withdrawAll(): void {
    const [open] = this.#pending;
    if (open) this.#withdraw(open);
    for (const ask of this.#clear()) ask.resolve({ action: 'cancel' });
  }

  /** The host has ended the call, and closes the form itself. */
  abortAll(reason: unknown): void {
    for (const ask of this.#clear()) ask.reject(reason);
  }

  #clear(): Pending[] {
    const asks = this.#pending;
    this.#pending = [];
    for (const ask of asks) ask.unwatch?.();
    this.#onIdle?.();
    return asks;
  }

  #open(ask: Pending): void {
    const { interactionId, request } = ask;
    this.#send({
      kind: 'client.capability.interaction_request',
      invocationId: this.#invocationId,
      interactionId,
      request,
    }).catch((error) => {
      ask.reject(error);
      this.#remove(ask);
    });
  }

  #withdraw({ interactionId }: Pick<Pending, 'interactionId'>): void {
    // This fails only when the link has ended, which closes the form as well.
    this.#send({
      kind: 'client.capability.interaction_withdrawn',
      invocationId: this.#invocationId,
      interactionId,
    }).catch(() => {});
  }

  #remove(ask: Pending): void {
    const at = this.#pending.indexOf(ask);
    if (at < 0) return;
    ask.unwatch?.();
    this.#pending.splice(at, 1);
    // Asks may share a signal. Those whose listener has yet to run must not be shown in the meantime.
    for (let [doomed] = this.#pending; at === 0 && doomed?.signal?.aborted; [doomed] = this.#pending) {
      this.#pending.shift();
      doomed.unwatch?.();
      doomed.reject(doomed.signal.reason);
    }
    const [next] = this.#pending;
    if (!next) this.#onIdle?.();
    else if (at === 0) this.#open(next);
  }
}
