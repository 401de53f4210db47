import { createMcpHandler, InMemoryServerEventBus, type ServerEvent } from '@modelcontextprotocol/server';
import { type Caller, onAbort } from '#protocol';
import type { Change } from '../../offerings/offerings.js';
import { authInfoOf } from '../caller.js';
import type { Gateway } from '../gateway.js';
import { clientNameIn, type ListenRequest } from './listening.js';
import { MOST_LISTENS } from './stdio-listens.js';

const eventOf = ({ list }: Change): ServerEvent => ({ kind: `${list}_list_changed` });

/** The 2026 clients that listen to resources over HTTP. Each has a bus of its own, so that none hears another's updates. */
export class HttpListens {
  readonly #open = new Map<InMemoryServerEventBus, () => Promise<void>>();

  constructor(private readonly gateway: Gateway) {}

  async fetch(request: Request, asked: ListenRequest, caller: Caller | undefined): Promise<Response> {
    const { gateway } = this;
    if (this.#open.size >= MOST_LISTENS) {
      const error = {
        code: -32603,
        message: `${MOST_LISTENS} requests listen to resources already. End one first.`,
      };
      return Response.json({ jsonrpc: '2.0', id: asked.id, error });
    }
    const bus = new InMemoryServerEventBus();
    const handler = createMcpHandler(() => gateway.request(), { legacy: 'reject', bus });
    const listening = gateway.desk.listen(asked, {
      caller,
      session: gateway.clients.byIdentity(clientNameIn(asked), caller?.id),
      send: ({ uri, ...params }) => bus.publish({ kind: 'resource_updated', uri, params }),
    });
    const close = () => {
      this.#open.delete(bus);
      unwatch();
      listening.close();
      return handler.close();
    };
    const unwatch = onAbort(request.signal, () => void close());
    this.#open.set(bus, close);
    try {
      const parsedBody = await listening.honoured;
      if (listening.isClosed) return new Response(null, { status: 503 });
      return await handler.fetch(request, { parsedBody, authInfo: authInfoOf(caller) });
    } finally {
      // The SDK has refused it, or had nothing to honour.
      if (bus.listenerCount === 0) void close();
    }
  }

  tell(change: Change): void {
    for (const bus of this.#open.keys()) bus.publish(eventOf(change));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map((close) => close()));
  }
}
