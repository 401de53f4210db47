import { isDeepStrictEqual } from 'node:util';
import type { CallSummary, ServerClient } from 'capbroker/client';
import { messageOf } from '#protocol';
import type { Model } from './model.js';

/** A surface that shows the whole server, and fetches a list again only when it is told that it is stale. */
export class Dashboard {
  #stop: AbortController | undefined;
  #isLinked = false;
  /** The lists that it has fetched, and has not since been told are stale. */
  readonly #lists = new Map<string, unknown>();
  /** The last that it knows of each call, by position. Undefined until it has fetched them. */
  #calls: Map<number, CallSummary> | undefined;

  constructor(private readonly model: Model) {}

  get isOpen(): boolean {
    return this.#stop !== undefined;
  }

  open(client: ServerClient): boolean {
    if (this.isOpen) return false;
    this.#stop = new AbortController();
    this.#watch(client, this.#stop.signal).catch((error) =>
      this.model.fail('events', `the dashboard lost its stream: ${messageOf(error)}`),
    );
    return true;
  }

  close(): void {
    this.#stop?.abort();
    this.#stop = undefined;
    this.#isLinked = false;
  }

  /** Call with what the server has, once it has sent every change. */
  compare(lists: Readonly<Record<string, unknown>>, calls: readonly CallSummary[]): void {
    const { model } = this;
    if (!this.#isLinked) return;
    for (const [topic, list] of Object.entries(lists)) {
      if (this.#lists.has(topic) && !isDeepStrictEqual(this.#lists.get(topic), list))
        model.fail('events', `the dashboard was not told that its ${topic} had changed`);
      this.#lists.set(topic, list);
    }
    for (const { position, state, phases, progress } of this.#calls ? calls : []) {
      const shown = this.#calls?.get(position);
      if (!isDeepStrictEqual([shown?.state, shown?.phases, shown?.progress], [state, phases, progress]))
        model.fail('events', `the dashboard is behind on a call that is ${state}`);
    }
    this.#calls = new Map(calls.map((call) => [call.position, call]));
  }

  async #watch(client: ServerClient, signal: AbortSignal): Promise<void> {
    const onLink = (link: 'up' | 'down') => {
      this.#isLinked = link === 'up';
      this.#lists.clear();
      this.#calls = undefined;
    };
    for await (const change of client.changes({ signal, onLink })) {
      this.model.activity++;
      if (change.type === 'stale') this.#lists.delete(change.topic);
      else this.#calls?.set(change.call.position, change.call);
    }
  }
}
