import { type Readable, Transform, type Writable } from 'node:stream';
import type { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { describeLimit, messageOf, type Room, Splitter } from '#protocol';
import { postLookout } from '#transport';
import { type Screening, screen, screeningOf } from '../screen.js';
import { refusalOfBatch } from './batch.js';
import { Gateway } from './gateway.js';
import { interceptListens, oncePerUri } from './offerings/stdio-listens.js';
import type { McpOptions } from './options.js';
import type { Shortcut } from './shortcut.js';

/** A host that is being served over a pair of streams. */
export interface McpStdio {
  /** Resolves when the client has left, or `close` was called. */
  readonly closed: Promise<void>;
  /** Cancels the client's calls. The host stays open. */
  close(): Promise<void>;
}

/** Passes on the lines that the SDK may parse, and fails at one that outgrows its room. */
function lineFilter(
  room: Room,
  screening: Screening,
  output: Writable,
  isTaken: (line: Buffer) => boolean,
): Transform {
  const lines = new Splitter(room);
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      try {
        for (const line of lines.push(chunk)) {
          const refusal = refusalOfBatch(line, screening.limits.maxValues);
          if (refusal) output.write(`${refusal}\n`);
          const passed = !refusal && screen(line, screening);
          if (passed && !isTaken(passed)) this.push(passed);
        }
      } catch (error) {
        return done(new Error(messageOf(error)));
      }
      done();
    },
  });
}

/** Lines are gathered into one write up to about this length. */
const GATHERED = 32 * 1024;

/** Writes the lines of one turn together, since a write costs more than a reply does. */
function gathering(output: Writable, onWritten: () => void): (line: string) => void {
  let text = '';
  const flush = () => {
    const all = text;
    text = '';
    if (!all) return;
    output.write(all);
    onWritten();
  };
  return (line) => {
    if (!text) process.nextTick(flush);
    text += line;
    if (text.length > GATHERED) flush();
  };
}

/** Offers a host's tools to the one MCP client on standard input and output, in either revision. */
export function serveMcpStdio(
  options: McpOptions & { readonly input?: Readable; readonly output?: Writable },
): Promise<McpStdio> {
  const { host, input = process.stdin, output = process.stdout } = options;
  return host.own(async (owner) => {
    const gateway = new Gateway(options, owner);
    const { limits, log } = owner;
    const room = {
      bytes: 4 * limits.maxMessageBytes,
      complaint: `a line is far over ${describeLimit(limits, 'maxMessageBytes')}`,
    };
    const screening = screeningOf(owner, (reply) => transport.send(reply));
    let shortcut: Shortcut | undefined;
    const lookout = postLookout();
    const lines = lineFilter(room, screening, output, (line) => {
      lookout?.heard();
      return shortcut?.takes(line) ?? false;
    });
    const transport: StdioServerTransport = new StdioServerTransport(lines, output, {
      maxBufferSize: room.bytes,
    });
    let server: Server | undefined;
    let isLegacy = false;
    const newSession = () => {
      const made = gateway.clients.newSession();
      // The client is here for as long as its pipes are.
      made.attend();
      return made;
    };
    // It is there before its server, since a client's first message may be one that no server sees.
    let session = newSession();
    const handle = serveStdio(
      ({ era }) => {
        // The SDK has closed the server that answered a probe, and that one's session with it.
        if (server) session = newSession();
        isLegacy = era === 'legacy';
        server = gateway.connection(era, session, () => shortcut?.close());
        shortcut = gateway.shortcutBeside(
          server,
          gathering(output, () => lookout?.wrote()),
        );
        return server;
      },
      {
        transport,
        onerror: ({ message }) => log('debug', `mcp: ${message}`),
      },
    );
    const send = oncePerUri((update) => void server?.sendResourceUpdated(update).catch(() => {}));
    const endListens = interceptListens(transport, (request) =>
      isLegacy ? undefined : gateway.desk.listen(request, { caller: undefined, session, send }),
    );
    const unwatch = gateway.onChange((change) => server && gateway.tell(server, change));
    let leave = () => {};
    const closed = new Promise<void>((resolve) => {
      leave = resolve;
    }).then(() => {
      input.unpipe(lines);
      unwatch();
      endListens();
      void session.end();
      return gateway.close().then(() => handle.close());
    });
    // The transport pauses its input when it closes itself, as it does when its output fails.
    lines.once('close', leave).once('pause', leave);
    input
      .once('close', leave)
      .on('error', (error) => lines.destroy(error))
      .pipe(lines);
    const close = () => {
      leave();
      return closed;
    };
    return { closed, close };
  });
}
