// A 2026 client subscribes with `subscriptions/listen`, which the SDK answers before any handler could see it.
import { CLIENT_INFO_META_KEY } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { type Caller, isRecord, messageOf } from '#protocol';
import type { Update } from '../../offerings/offerings.js';
import type { ClientSession } from '../client-session.js';
import type { Setting } from '../serving.js';
import type { Finder } from './finder.js';
import { MOST_SUBSCRIPTIONS, Subscriptions } from './subscriptions.js';
import { visitOf } from './visit.js';

const listenSchema = z.looseObject({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.number()]),
  method: z.literal('subscriptions/listen'),
  params: z.looseObject({
    _meta: z.looseObject({ [CLIENT_INFO_META_KEY]: z.looseObject({ name: z.string() }).optional() }),
    notifications: z.looseObject({ resourceSubscriptions: z.array(z.string()).min(1) }),
  }),
});

export type ListenRequest = z.output<typeof listenSchema>;

/** Undefined unless it is a request to listen to resources. */
export const listenIn = (message: unknown): ListenRequest | undefined =>
  isRecord(message) && message.method === 'subscriptions/listen'
    ? listenSchema.safeParse(message).data
    : undefined;

export const clientNameIn = ({ params }: ListenRequest): string =>
  params._meta[CLIENT_INFO_META_KEY]?.name ?? 'unnamed';

export interface Listener {
  readonly caller: Caller | undefined;
  readonly session: ClientSession;
  send(update: Update): void;
}

/** The subscriptions of one such request. */
export class Listening {
  /** The request with only the URIs that were taken, which is what the SDK then acknowledges. It never rejects. */
  readonly honoured: Promise<ListenRequest>;
  readonly #stop = new AbortController();
  readonly #subscriptions: Subscriptions;
  readonly #leave: (hasHungUp?: boolean) => void;

  constructor(setting: Setting, finder: Finder, request: ListenRequest, { caller, session, send }: Listener) {
    const { params } = request;
    const client = { caller, session, clientName: clientNameIn(request) };
    const taken: string[] = [];
    const refused = (error: unknown) =>
      setting.owner.log('debug', `mcp: a subscription was left out: ${messageOf(error)}`);
    const { signal } = this.#stop;
    this.#subscriptions = new Subscriptions(setting, finder, send);
    this.#leave = session.attend();
    this.honoured = visitOf(setting, client, { signal }, async (visit) => {
      for (const uri of [...new Set(params.notifications.resourceSubscriptions)].slice(0, MOST_SUBSCRIPTIONS))
        await this.#subscriptions.add(uri, visit).then(() => taken.push(uri), refused);
    })
      .catch(refused)
      .then(() => ({
        ...request,
        params: { ...params, notifications: { ...params.notifications, resourceSubscriptions: taken } },
      }));
  }

  get isClosed(): boolean {
    return this.#stop.signal.aborted;
  }

  close(): void {
    if (this.isClosed) return;
    this.#stop.abort();
    this.#subscriptions.close();
    this.#leave();
  }
}
