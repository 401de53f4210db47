import { setImmediate } from 'node:timers/promises';
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { clip, describeLimit, type Limits, type Log, messageOf } from '#protocol';
import type { Child } from '#transport';

const NEWLINE = 0x0a;
const MiB = 1024 * 1024;
/** V8 makes no longer string. */
const LONGEST_STRING = 500 * MiB;

async function* linesOf(chunks: AsyncIterable<Buffer>, limits: Limits): AsyncGenerator<string> {
  // Room for base64, so that a result just over the limit fails its own call and no other.
  const longest = Math.min(LONGEST_STRING, 2 * limits.maxResultBytes + 64 * MiB);
  let [pieces, length]: [Buffer[], number] = [[], 0];
  for await (let chunk of chunks) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)])
        .toString()
        .trim();
      [pieces, length, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    pieces.push(chunk);
    length += chunk.length;
    if (length > longest)
      throw new Error(`it wrote a line far over ${describeLimit(limits, 'maxResultBytes')}`);
  }
}

/** MCP over a child of ours. The SDK's own would leave grandchildren behind, and close at a message over 10 MiB. */
export class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: Transport['onmessage'];
  // By these two the SDK knows stdio, where silence at its probe means an older server and not an outage.
  readonly pid = undefined;
  readonly stderr = undefined;

  constructor(
    private readonly child: Child,
    private readonly limits: Limits,
    private readonly log: Log,
  ) {}

  async start(): Promise<void> {
    void this.#read()
      .catch((error) => this.child.stdin.destroyed || this.log('error', messageOf(error)))
      .then(() => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.child.stdin.writable) throw new Error('its input is closed');
    this.child.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    await this.child.stop();
  }

  async #read(): Promise<void> {
    for await (const line of linesOf(this.child.stdout, this.limits)) {
      const message = this.#parse(line);
      if (!message) continue;
      this.onmessage?.(message);
      // The SDK takes a response at once and a notification later, and so would lose the last progress.
      if (!('id' in message)) await setImmediate();
    }
  }

  #parse(line: string): JSONRPCMessage | undefined {
    try {
      return deserializeMessage(line);
    } catch {
      if (line) this.log('info', `stdout: ${clip(line)}`);
      return undefined;
    }
  }
}
