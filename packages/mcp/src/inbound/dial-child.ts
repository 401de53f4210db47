import { ProtocolError, type VersionNegotiationMode } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { messageOf } from '#protocol';
import { type Command, startChild } from '#transport';
import { ChildTransport } from './child-transport.js';
import { type Connection, didNotStart, type Prepare } from './connection.js';
import { shakeHands } from './handshake.js';

/** Some 2025 servers never answer a request that comes before `initialize`. */
const PROBE_MS = 2_000;
const MODERN = { pin: '2026-07-28' };

export async function dialChild(
  command: Command,
  mode: VersionNegotiationMode,
  prepare: Prepare,
  context: OwnerContext,
): Promise<Connection> {
  const child = await startChild(command, context.log);
  const stop = () => void child.stop();
  try {
    const client = await shakeHands(
      new ChildTransport(child, context.limits, context.log),
      { mode, probeMs: mode === 'auto' ? PROBE_MS : undefined },
      prepare,
      context,
    );
    client.onclose = stop;
    return { client, overHttp: false, ended: child.ended, stop };
  } catch (cause) {
    const died = child.stdout.destroyed || child.stdout.readableEnded;
    const ending = await child.stop();
    context.signal.throwIfAborted();
    // An old server may die of the probe, and a new one that was slow to start refuses the old greeting.
    const isRefusal = cause instanceof ProtocolError;
    if (mode === 'auto' && (died || isRefusal))
      return dialChild(command, isRefusal ? MODERN : 'legacy', prepare, context);
    throw didNotStart(died ? ending : `${messageOf(cause)}; is it an MCP server? Then ${ending}`, cause);
  }
}
