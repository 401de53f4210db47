import { ProtocolError } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { messageOf, NotBegunError } from '#protocol';
import { type Command, startChild } from '#transport';
import { ChildTransport } from './child-transport.js';
import { type Connection, didNotStart, type Prepare } from './connection.js';
import { type Greeting, shakeHands } from './handshake.js';
import { rationed } from './reading/flood.js';
import { Shortcut } from './shortcut.js';
import { withinStartup } from './startup-limit.js';

/** Some 2025 servers never answer a request that comes before `initialize`. */
const PROBE_MS = 2_000;
const MODERN = { pin: '2026-07-28' };

/** A child that was started and greeted, and has been stopped again. */
interface Miss {
  readonly cause: unknown;
  readonly died: boolean;
  readonly ending: string;
}

async function greet(
  command: Command,
  greeting: Greeting,
  prepare: Prepare,
  context: OwnerContext,
): Promise<Connection | Miss> {
  const child = await startChild(command, context.log);
  const stop = () => void child.stop();
  try {
    const transport = new ChildTransport(child, context);
    const client = await shakeHands(transport, greeting, prepare, context);
    client.onclose = stop;
    return { client, overHttp: false, shortcut: new Shortcut(client, transport), ended: child.ended, stop };
  } catch (cause) {
    const died = child.stdout.destroyed || child.stdout.readableEnded || cause instanceof NotBegunError;
    return { cause, died, ending: await child.stop() };
  }
}

function describe({ cause, died, ending }: Miss): string {
  if (cause instanceof ProtocolError) return `${cause.message}. Then ${ending}`;
  return died ? ending : `${messageOf(cause)}; is it an MCP server? Then ${ending}`;
}

export async function dialChild(
  command: Command,
  mode: Greeting['mode'],
  prepare: Prepare,
  context: OwnerContext,
): Promise<Connection> {
  const { clock } = context;
  const log = rationed(context.log, clock);
  const outcome = await withinStartup(context, 'its greeting', async (signal) => {
    const attempt = (greeting: Greeting) => greet(command, greeting, prepare, { ...context, log, signal });
    const began = clock.now();
    const first = await attempt({ mode, probeMs: mode === 'auto' ? PROBE_MS : undefined });
    if ('client' in first || mode !== 'auto' || signal.aborted) return first;
    // An old server may die of the probe, and a new one that was slow to start refuses the old greeting.
    if (!(first.cause instanceof ProtocolError)) return first.died ? attempt({ mode: 'legacy' }) : first;
    const second = await attempt({ mode: MODERN, probeMs: clock.now() - began + PROBE_MS });
    return 'client' in second ? second : first;
  });
  if ('client' in outcome) return outcome;
  context.signal.throwIfAborted();
  throw didNotStart(describe(outcome), outcome.cause);
}
