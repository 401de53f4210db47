import { isRecord } from '#protocol';
import { type Message, textOf } from './message.js';

/** An app need not come back for a request. Past this many, the oldest is left to time out on the server. */
const MOST_PAUSED = 100;

/** The 2026 requests that wait on the server for the app to bring an answer. */
export class Paused {
  /** By its `requestState`, what would take up each without an answer. */
  readonly #resumers = new Map<unknown, Message>();

  onRequest({ params }: Message): void {
    this.#resumers.delete(params.requestState);
  }

  onReply({ method, params: { name, uri, _meta } }: Message, { result }: Message): void {
    if (!isRecord(result) || result.resultType !== 'input_required') return;
    const { requestState } = result;
    // Without one it would be a new call.
    if (typeof requestState !== 'string') return;
    const fields = { id: 'capbroker-farewell', method, params: { name, uri, _meta, requestState } };
    this.#resumers.set(requestState, { ...fields, text: textOf(fields) });
    const [oldest] = this.#resumers.keys();
    if (this.#resumers.size > MOST_PAUSED) this.#resumers.delete(oldest);
  }

  /** Each dismisses its question, and can then be cancelled as any request can. */
  resumers(): Message[] {
    return [...this.#resumers.values()];
  }
}
