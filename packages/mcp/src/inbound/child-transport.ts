import { setImmediate } from 'node:timers/promises';
import { type JSONRPCMessage, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { type CancelTimer, clip, describeLimit, messageOf, NotBegunError, systemClock } from '#protocol';
import { type Child, postLookout } from '#transport';
import { screeningOf } from '../screen.js';
import { Backlog } from './backlog.js';
import { pacer } from './reading/flood.js';
import { Lines } from './reading/lines.js';
import { Reader, type Reading } from './reading/reader.js';
import type { Asked } from './reading/replies.js';

/** How long a reply that may be only a line of a log waits for a better one. */
const DOUBT_MS = 100;
const LOGGED_BYTES = 4096;

/** MCP over a child of ours. The SDK's own would leave grandchildren behind, and close at a message over 10 MiB. */
export class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: Transport['onmessage'];
  // By these two the SDK knows stdio, where silence at its probe means an older server and not an outage.
  readonly pid = undefined;
  readonly stderr = undefined;
  readonly #reader: Reader;
  readonly #backlog: Backlog;
  readonly #doubts = new Map<Asked, { readonly reading: Reading; readonly cancel: CancelTimer }>();
  readonly #isTimeToYield = pacer();
  readonly #lookout = postLookout();

  constructor(
    private readonly child: Child,
    private readonly context: OwnerContext,
  ) {
    this.#reader = new Reader(screeningOf(context, (reply) => this.send(reply)));
    this.#backlog = new Backlog(context);
  }

  async start(): Promise<void> {
    void this.#read()
      .catch((error) => this.child.stdin.destroyed || this.context.log('error', messageOf(error)))
      .then(() => {
        for (const { reading } of this.#doubts.values()) this.#deliver(reading);
        this.onclose?.();
      });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const { stdin } = this.child;
    if (!stdin.writable)
      throw new NotBegunError('the input of its MCP server is closed', { code: 'capability_lost' });
    const line = Buffer.from(serializeMessage(message));
    const release = this.#backlog.hold(message, line.length);
    if (!release) {
      const limit = describeLimit(this.context.limits, 'maxBufferedBytes');
      throw new NotBegunError(
        `its MCP server has yet to read its share of ${limit}; wait for it to catch up`,
        {
          code: 'provider_overloaded',
        },
      );
    }
    this.#reader.sent(message);
    // The calls of one turn share a write.
    if (!stdin.writableCorked && 'method' in message && message.method === 'tools/call') {
      stdin.cork();
      process.nextTick(() => stdin.uncork());
    }
    stdin.write(line, release);
    this.#lookout?.wrote();
  }

  async close(): Promise<void> {
    await this.child.stop();
  }

  async #read(): Promise<void> {
    const lines = new Lines(this.context.limits);
    for await (const chunk of this.child.stdout) {
      this.#lookout?.heard();
      for (const line of lines.push(chunk)) {
        if (line) await this.#readLine(line);
        if (this.#isTimeToYield()) await setImmediate();
      }
    }
    await this.#readLine(lines.end());
  }

  async #readLine(line: Buffer): Promise<void> {
    let isNoise = true;
    for (const reading of this.#reader.read(line)) {
      const { asked, isDoubtful } = reading;
      isNoise &&= Boolean(isDoubtful);
      if (asked && isDoubtful) this.#doubt(asked, reading);
      else this.#deliver(reading);
      // The SDK takes a response at once and a notification later, and so would lose the last progress.
      if (!asked) await setImmediate();
    }
    const noise = isNoise && line.toString('utf8', 0, LOGGED_BYTES).trim();
    if (noise) this.context.log('info', `stdout: ${clip(noise)}`);
  }

  #doubt(asked: Asked, reading: Reading): void {
    const settle = () => this.#deliver(this.#doubts.get(asked)?.reading ?? reading);
    const cancel =
      this.#doubts.get(asked)?.cancel ??
      systemClock.scheduleTimeout(settle, DOUBT_MS, { purpose: 'request' });
    this.#doubts.set(asked, { reading, cancel });
  }

  #deliver({ message, asked }: Reading): void {
    if (asked) {
      this.#doubts.get(asked)?.cancel();
      this.#doubts.delete(asked);
    }
    if (!asked || this.#reader.settle(asked)) this.onmessage?.(message);
  }
}
