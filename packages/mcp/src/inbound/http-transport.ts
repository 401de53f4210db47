import { AsyncLocalStorage } from 'node:async_hooks';
import {
  type FetchLike,
  isJSONRPCRequest,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import type { ToolContext } from 'capbroker/provider';
import type { PatientFetch } from './patient-fetch.js';
import { screenedFetch } from './screened-fetch.js';

/** The call on whose behalf a request is made. What the server sends down that request's stream runs under it. */
export const requestOwner = new AsyncLocalStorage<{ readonly ctx: ToolContext; onStreamEnd(): void }>();

/** Streamable HTTP that tells a call when its stream has ended. The SDK would leave it waiting for ever. */
export class HttpTransport extends StreamableHTTPClientTransport {
  constructor(url: URL, requestInit: RequestInit, fetch: PatientFetch, context: OwnerContext) {
    const screened = screenedFetch(fetch, context, (reply) => this.send(reply));
    const watchedFetch: FetchLike = async (address, init) => {
      const response = await screened(address, init);
      // The stream of notifications has just opened, and a change while it was closed would go unheard.
      if (init?.method === 'GET' && response.ok)
        this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
      return response;
    };
    super(url, { requestInit, fetch: watchedFetch });
  }

  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    const owner = isJSONRPCRequest(message) && message.method === 'tools/call' && requestOwner.getStore();
    if (!owner) return super.send(message, options);
    return super.send(message, { ...options, onRequestStreamEnd: () => setImmediate(owner.onStreamEnd) });
  }
}
