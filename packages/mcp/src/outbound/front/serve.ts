import type { Readable, Writable } from 'node:stream';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { type Clock, defaultLimits, type Log, Splitter, whenAborted } from '#protocol';
import { patientFetch } from '../../inbound/patient-fetch.js';
import { refusalOfBatch } from '../batch.js';
import { parse, textOf } from './message.js';
import { Relay } from './relay.js';
import { ROOM, Wire } from './wire.js';

interface FrontOptions {
  /** The server's address, with or without `/mcp`. */
  readonly url: string;
  readonly token: string;
  readonly input: Readable;
  readonly output: Writable;
  readonly signal: AbortSignal;
  readonly clock: Clock;
  readonly log: Log;
}

const NO_MESSAGE = textOf({
  id: null,
  error: { code: ProtocolErrorCode.ParseError, message: 'Each line must be one JSON-RPC message.' },
});

function endpointOf(address: string): string {
  const { origin, pathname } = new URL(address);
  return `${origin}${pathname.replace(/(\/mcp)?\/*$/, '')}/mcp`;
}

/** Stands in for a server's `/mcp` on a pair of streams. Resolves when the app has left, or the signal aborts. */
export async function serveFront({
  url,
  token,
  input,
  output,
  signal,
  clock,
  log,
}: FrontOptions): Promise<void> {
  const { fetch, close } = await patientFetch();
  const write = (text: string) => new Promise<void>((resolve) => output.write(`${text}\n`, () => resolve()));
  const relay = new Relay(new Wire(fetch, endpointOf(url), token), { write, clock, log });
  const read = async () => {
    const lines = new Splitter(ROOM);
    for await (const chunk of input) {
      for (const line of lines.push(chunk)) {
        const text = line.toString().trim();
        const message = parse(text);
        if (message) void relay.take(message);
        else if (text) await write(refusalOfBatch(line, defaultLimits.maxValues) ?? NO_MESSAGE);
      }
    }
  };
  try {
    await Promise.race([
      read(),
      whenAborted(signal),
      new Promise((resolve) => output.once('error', resolve)),
    ]);
  } finally {
    input.destroy();
    await relay.close();
    await close();
  }
}
