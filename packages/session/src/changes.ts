import type { CallSummary, Change } from '#contract';

type Topic = Extract<Change, { type: 'stale' }>['topic'];
/** `key` is the same for two changes if the later makes the earlier needless. */
type Watcher = (key: string | number, change: Change) => void;

/** Tells those who watch the whole server what has changed. Nothing is kept for those who come later. */
export class Changes {
  readonly #watchers = new Set<Watcher>();

  watch(watcher: Watcher): () => void {
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }

  stale(topic: Topic): void {
    for (const watcher of this.#watchers) watcher(topic, { type: 'stale', topic });
  }

  /** The summary is read only if somebody is watching. */
  call(view: { readonly position: number; readonly summary: CallSummary }): void {
    // A call has no position until it is stored, and is announced then.
    if (view.position === 0 || this.#watchers.size === 0) return;
    const call = view.summary;
    for (const watcher of this.#watchers) watcher(call.position, { type: 'call', call });
  }
}
