import type { Readable, Writable } from 'node:stream';
import type { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { Gateway, type McpOptions } from './gateway.js';

/** A host that is being served over a pair of streams. */
export interface McpStdio {
  /** Resolves when the client has left, or `close` was called. */
  readonly closed: Promise<void>;
  /** Cancels the client's calls. The host stays open. */
  close(): Promise<void>;
}

/** Offers a host's tools to the one MCP client on standard input and output, in either revision. */
export function serveMcpStdio(
  options: McpOptions & { readonly input?: Readable; readonly output?: Writable },
): Promise<McpStdio> {
  const { host, input = process.stdin, output = process.stdout } = options;
  return host.own(async (owner) => {
    const gateway = new Gateway(options, owner);
    let server: Server | undefined;
    const handle = serveStdio(
      ({ era }) => {
        server = gateway.createServer(era);
        return server;
      },
      {
        transport: new StdioServerTransport(input, output, {
          maxBufferSize: 4 * owner.limits.maxMessageBytes,
        }),
        onerror: ({ message }) => owner.log('debug', `mcp: ${message}`),
      },
    );
    const unwatch = gateway.onToolsChanged(() => server?.sendToolListChanged().catch(() => {}));
    let leave = () => {};
    const closed = new Promise<void>((resolve) => {
      leave = resolve;
    }).then(() => {
      unwatch();
      gateway.close();
      return handle.close();
    });
    // The transport pauses its input when it closes itself, as it does at an oversized message.
    input.once('end', leave).once('close', leave).once('pause', leave);
    const close = () => {
      leave();
      return closed;
    };
    return { closed, close };
  });
}
