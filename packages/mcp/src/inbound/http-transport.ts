import {
  type FetchLike,
  isJSONRPCRequest,
  StreamableHTTPClientTransport,
  type StreamableHTTPClientTransportOptions,
} from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { requestOwner } from './delivery.js';
import { NoticeStream } from './notice-stream.js';
import type { PatientFetch } from './patient-fetch.js';
import { isNewStream, screenedFetch } from './screened-fetch.js';

const CARRY_A_CALL = ['tools/call', 'tasks/result', 'resources/read', 'prompts/get', 'completion/complete'];

/** Streamable HTTP that tells a request when its stream has ended. The SDK would leave it waiting for ever. */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly stream: NoticeStream;

  constructor(
    url: URL,
    options: StreamableHTTPClientTransportOptions,
    fetch: PatientFetch,
    context: OwnerContext,
  ) {
    const screened = screenedFetch(fetch, context, (reply) => this.send(reply));
    const stream = new NoticeStream(context.clock, (error) => this.onerror?.(error));
    const watchedFetch: FetchLike = (address, init) =>
      init?.signal && isNewStream(init)
        ? stream.open(() => screened(address, init), init.signal)
        : screened(address, init);
    super(url, { ...options, fetch: watchedFetch });
    this.stream = stream;
  }

  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message) || options?.onRequestStreamEnd) return super.send(message, options);
    const owner = CARRY_A_CALL.includes(message.method) && requestOwner.getStore();
    if (owner)
      return super.send(message, {
        ...options,
        requestSignal: options?.requestSignal ?? owner.signal,
        onRequestStreamEnd: () => setImmediate(owner.onStreamEnd),
      });
    // The SDK fails a request whose sending fails, unless it has had its reply.
    return new Promise((_resolve, reject) => {
      const fail = () => reject(new Error(`its reply to ${message.method} ended with no answer in it`));
      super.send(message, { ...options, onRequestStreamEnd: () => setImmediate(fail) }).catch(reject);
    });
  }
}
