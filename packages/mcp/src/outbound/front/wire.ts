import { defaultLimits, isRecord, messageOf, Pile } from '#protocol';
import { Delivery } from '../../inbound/delivery.js';
import type { PatientFetch, Reply } from '../../inbound/patient-fetch.js';
import { Events } from '../../inbound/reading/events.js';
import { headersOf, type Message, parse } from './message.js';

/** Far over what a server takes or gives, so that its own limits are the ones that are met. */
export const ROOM = {
  bytes: 4 * Math.max(defaultLimits.maxMessageBytes, defaultLimits.maxResultBytes),
  complaint: 'a message is far too long',
};

/** How one HTTP request ended. */
export interface Ending {
  readonly status: number | undefined;
  /** Why nothing more will come of it. */
  readonly why: string;
  readonly mayHaveArrived: boolean;
}

export interface Sending {
  readonly headers?: Record<string, string>;
  readonly signal: AbortSignal;
  /** Called when the server has taken the request. */
  onOpen?(headers: Headers): void;
  /** Nothing more is read until this has resolved. */
  onMessage?(message: Message): unknown;
}

const rootOf = (error: unknown): unknown => {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootOf(inner) : error;
};

async function read({ body }: Reply, isStream: boolean, take: (json: Buffer) => unknown): Promise<void> {
  const [events, whole] = [new Events(ROOM), new Pile(ROOM)];
  const write = async (bytes: Uint8Array) => {
    const chunk = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (!isStream) return whole.add(chunk);
    for (const event of events.push(chunk)) if (event) await take(event.data);
  };
  await body?.pipeTo(new WritableStream({ write }));
  if (!isStream) await take(whole.take());
}

/** The HTTP requests to one MCP endpoint. None is ever repeated here, and none rejects. */
export class Wire {
  constructor(
    private readonly fetch: PatientFetch,
    readonly url: string,
    private readonly token: string,
  ) {}

  async send(what: Message | 'GET' | 'DELETE', sending: Sending): Promise<Ending> {
    const delivery = new Delivery();
    const why = await this.#exchange(what, sending, delivery).catch((error) => {
      const state = delivery.mayHaveArrived ? 'the connection was lost' : 'it cannot be reached';
      return `${state}: ${messageOf(rootOf(error))}`;
    });
    return { why, status: delivery.status, mayHaveArrived: delivery.mayHaveArrived };
  }

  async #exchange(what: Message | string, sending: Sending, delivery: Delivery): Promise<string> {
    const message = typeof what === 'string' ? undefined : what;
    const reply = await delivery.post(() =>
      this.fetch(this.url, {
        method: typeof what === 'string' ? what : 'POST',
        body: message?.text,
        headers: {
          authorization: `Bearer ${this.token}`,
          accept: 'application/json, text/event-stream',
          ...sending.headers,
          ...(message && { 'content-type': 'application/json', ...headersOf(message) }),
        },
        redirect: 'manual',
        signal: sending.signal,
      }),
    );
    const headers = new Headers([...reply.headers]);
    if (reply.ok) sending.onOpen?.(headers);
    let said = '';
    await read(reply, headers.get('content-type')?.startsWith('text/event-stream') === true, (json) => {
      const found = parse(json.toString());
      if (!found) return undefined;
      // A 2026 server gives some errors a status, and they are replies all the same.
      if (reply.ok || (found.id !== undefined && found.id === message?.id)) return sending.onMessage?.(found);
      said = `: ${isRecord(found.error) ? found.error.message : found.text.slice(0, 200)}`;
      return undefined;
    });
    return reply.ok ? 'it ended the request without a reply' : `it answered ${reply.status}${said}`;
  }
}
