import { setImmediate } from 'node:timers/promises';
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { clip, type Limits, type Log, messageOf } from '#protocol';
import type { Child } from '#transport';
import { screen, screeningOf } from '../screen.js';
import { Splitter } from '../splitter.js';
import { roomFor } from './room.js';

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
    const { limits, log } = this;
    const lines = new Splitter(roomFor('a line', limits), '\n');
    const screening = screeningOf({ limits, log }, (reply) => this.send(reply));
    for await (const chunk of this.child.stdout) {
      for (const line of lines.push(chunk)) {
        const message = this.#parse(screen(line, screening)?.toString().trim() ?? '');
        if (!message) continue;
        this.onmessage?.(message);
        // The SDK takes a response at once and a notification later, and so would lose the last progress.
        if (!('id' in message)) await setImmediate();
      }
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
