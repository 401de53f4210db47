import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import type { Update } from '../../offerings/offerings.js';
import { type Listening, type ListenRequest, listenIn } from './listening.js';

/** As many as the SDK takes. It refuses the rest. */
export const MOST_LISTENS = 1_024;

/** The SDK gives an update to every request that listens for it, so those that hear it together send it once. */
export function oncePerUri(send: (update: Update) => void): (update: Update) => void {
  const sent = new Set<string>();
  return (update) => {
    if (sent.has(update.uri)) return;
    sent.add(update.uri);
    queueMicrotask(() => sent.delete(update.uri));
    send(update);
  };
}

/**
 * Holds each request to listen to resources until its subscriptions are made, and ends them when it is cancelled.
 * Returns the function that ends them all.
 */
export function interceptListens(
  transport: Transport,
  listen: (request: ListenRequest) => Listening | undefined,
): () => void {
  const open = new Map<unknown, Listening>();
  const { onmessage } = transport;
  const end = (id: unknown) => {
    open.get(id)?.close();
    open.delete(id);
  };
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    // The SDK has refused it.
    if ('error' in message) end(message.id);
    return send(message, options);
  };
  transport.onmessage = (message: JSONRPCMessage, extra) => {
    if ('method' in message && message.method === 'notifications/cancelled') end(message.params?.requestId);
    const request = open.size < MOST_LISTENS ? listenIn(message) : undefined;
    const listening = request && listen(request);
    if (!listening) return onmessage?.(message, extra);
    end(request.id);
    open.set(request.id, listening);
    void listening.honoured.then((honoured) => listening.isClosed || onmessage?.(honoured, extra));
  };
  return () => [...open.keys()].forEach(end);
}
