import {
  type FetchLike,
  isJSONRPCRequest,
  StreamableHTTPClientTransport,
  type StreamableHTTPClientTransportOptions,
} from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { requestOwner } from './delivery.js';
import type { PatientFetch } from './patient-fetch.js';
import { screenedFetch } from './screened-fetch.js';

/** Streamable HTTP that tells a call when its stream has ended. The SDK would leave it waiting for ever. */
export class HttpTransport extends StreamableHTTPClientTransport {
  constructor(
    url: URL,
    options: StreamableHTTPClientTransportOptions,
    fetch: PatientFetch,
    context: OwnerContext,
  ) {
    const screened = screenedFetch(fetch, context, (reply) => this.send(reply));
    const watchedFetch: FetchLike = async (address, init) => {
      const response = await screened(address, init);
      // The stream of notifications has just opened, and a change while it was closed would go unheard.
      if (init?.method === 'GET' && response.ok)
        this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
      return response;
    };
    super(url, { ...options, fetch: watchedFetch });
  }

  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    const owner = isJSONRPCRequest(message) && message.method === 'tools/call' && requestOwner.getStore();
    if (!owner) return super.send(message, options);
    return super.send(message, { ...options, onRequestStreamEnd: () => setImmediate(owner.onStreamEnd) });
  }
}
