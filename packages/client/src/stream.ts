import { createParser } from 'eventsource-parser';
import { KEEP_ALIVE_MS } from '#contract';
import { backoffMs, onAbort, pause } from '#protocol';
import { isPassing, NetworkError } from './errors.js';
import { type Http, parseJson } from './http.js';

export interface StreamOptions {
  /** Ends the iteration, without an error. */
  readonly signal?: AbortSignal;
  /** How long to keep reconnecting before the last error is thrown. Default: 60 s. */
  readonly reconnectMs?: number;
  /** Told when the stream is lost, and each time it has connected. */
  onLink?(link: 'up' | 'down', cause?: Error): void;
}

/** What one connection gives: first its headers, then the data of each event. */
type Item = { readonly headers: Headers } | { readonly data: unknown };

export const RECONNECT_MS = 60_000;
const SILENCE_MS = 3 * KEEP_ALIVE_MS;

/** One connection. It never ends quietly: a stream that stops is a lost one. */
export async function* connect(
  http: Http,
  path: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): AsyncGenerator<Item> {
  const stop = new AbortController();
  const unwatch = onAbort(signal, () => stop.abort());
  // Only while we wait on the network, so that a consumer may take its time.
  const unlessSilent = <Result>(work: Promise<Result>, ms: number) =>
    work.finally(
      http.clock.scheduleTimeout(() => stop.abort(new Error('it has gone silent')), ms, {
        purpose: 'heartbeat',
      }),
    );
  try {
    signal.throwIfAborted();
    const response = await unlessSilent(http.send(path, { headers, signal: stop.signal }), http.timeoutMs);
    const reader = response.body?.getReader();
    if (!reader || !response.headers.get('content-type')?.startsWith('text/event-stream'))
      throw new Error('its reply is not an event stream');
    yield { headers: response.headers };
    const parsed: string[] = [];
    const parser = createParser({ onEvent: ({ data }) => parsed.push(data) });
    const decoder = new TextDecoder();
    for (;;) {
      const { done, value } = await unlessSilent(reader.read(), SILENCE_MS);
      if (done) throw new NetworkError('The server closed the stream.');
      parser.feed(decoder.decode(value, { stream: true }));
      for (const data of parsed.splice(0)) yield { data: parseJson(data) };
    }
  } catch (error) {
    throw http.typed(error);
  } finally {
    unwatch();
    stop.abort();
  }
}

/** Runs `attempt` again whenever it fails for a reason that may pass. It calls `connected` once it has. */
export async function* reconnecting<Value>(
  { clock }: Http,
  { reconnectMs = RECONNECT_MS, onLink }: StreamOptions,
  signal: AbortSignal,
  attempt: (connected: () => void) => AsyncGenerator<Value>,
): AsyncGenerator<Value> {
  let downSince: number | undefined;
  let failures = 0;
  const connected = () => {
    downSince = undefined;
    failures = 0;
    onLink?.('up');
  };
  while (!signal.aborted) {
    try {
      for await (const value of attempt(connected)) {
        if (signal.aborted) return;
        yield value;
      }
      return;
    } catch (error) {
      if (signal.aborted) return;
      if (!isPassing(error) || !(error instanceof Error)) throw error;
      if (downSince === undefined) onLink?.('down', error);
      downSince ??= clock.now();
      if (clock.now() - downSince >= reconnectMs) throw error;
    }
    if (!signal.aborted)
      await pause(clock, backoffMs(failures++, 50, 2_000, Math.random()), 'reconnect', signal);
  }
}

/**
 * An iterator that can be stopped at any moment. A bare generator cannot be: not before its first `next`,
 * and not while one is waiting. `onEnd` is called once, as soon as it is over.
 */
export function stoppable<Value>(
  outer: AbortSignal | undefined,
  start: (signal: AbortSignal) => AsyncGenerator<Value>,
  onEnd = () => {},
): AsyncIterableIterator<Value> {
  const stop = new AbortController();
  const end = () => {
    if (stop.signal.aborted) return;
    stop.abort();
    unwatch?.();
    onEnd();
  };
  const unwatch = outer && onAbort(outer, end);
  if (outer?.aborted) end();
  const values = start(stop.signal);
  return {
    async next() {
      const step = await values.next().catch((error) => {
        end();
        throw error;
      });
      if (step.done) end();
      return step;
    },
    return() {
      end();
      return values.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
