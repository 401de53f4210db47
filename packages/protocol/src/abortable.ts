/**
 * A context with a `signal` that is built only when read: most handlers never look at theirs, and an
 * `AbortSignal` costs more than the rest of a call. The getter is an own property, so it survives a spread.
 */
export class Abortable {
  declare readonly signal: AbortSignal;
  #controller: AbortController | undefined;
  #aborted: { reason: unknown } | undefined;
  #watchers: Set<() => void> | undefined;

  static readonly #signal = {
    enumerable: true,
    get(this: Abortable): AbortSignal {
      if (!this.#controller) {
        this.#controller = new AbortController();
        if (this.#aborted) this.#controller.abort(this.#aborted.reason);
      }
      return this.#controller.signal;
    },
  };

  constructor() {
    Object.defineProperty(this, 'signal', Abortable.#signal);
  }

  /** Static, so that the code which is handed the context cannot abort it by accident. */
  static abort(context: Abortable, reason?: unknown): void {
    if (context.#aborted) return;
    context.#aborted = { reason };
    context.#controller?.abort(reason);
    for (const callback of context.#watchers ?? []) callback();
  }

  /** As `context.signal.aborted`, but it builds no signal. */
  static isAborted(context: { readonly signal: AbortSignal }): boolean {
    return #aborted in context ? context.#aborted !== undefined : context.signal.aborted;
  }

  /** As `onAbort(context.signal, callback)`, but it builds no signal. */
  static watch(context: { readonly signal: AbortSignal }, callback: () => void): () => void {
    if (!(#watchers in context)) return onAbort(context.signal, callback);
    context.#watchers ??= new Set();
    context.#watchers.add(callback);
    return () => context.#watchers?.delete(callback);
  }
}

const watchers = new WeakMap<AbortSignal, Set<() => void>>();

function notifyWatchers(this: AbortSignal): void {
  for (const callback of watchers.get(this) ?? []) callback();
}

/**
 * Calls back when `signal` aborts, and returns a function that stops watching. Any number of calls can
 * share a signal: they share one listener, so Node neither warns of a leak nor scans a list for each.
 */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  const callbacks = watchers.get(signal) ?? new Set();
  if (callbacks.size === 0) {
    signal.addEventListener('abort', notifyWatchers);
    watchers.set(signal, callbacks);
  }
  callbacks.add(callback);
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0)
      signal.removeEventListener('abort', notifyWatchers);
  };
}

/** Resolves once `signal` has aborted. It watches for as long as the signal lives. */
export function whenAborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) =>
    signal.aborted ? resolve(undefined) : onAbort(signal, () => resolve(undefined)),
  );
}
