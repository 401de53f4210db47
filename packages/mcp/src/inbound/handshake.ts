import { Client, type Transport, type VersionNegotiationMode } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import type { OwnerContext } from 'capbroker/host';
import { onAbort } from '#protocol';
import { IMPLEMENTATION } from '../sdk.js';
import type { Prepare } from './connection.js';

/** Which revision to try, and how long to wait for the answer to the version probe. */
interface Greeting {
  readonly mode: VersionNegotiationMode;
  readonly probeMs?: number;
}

export async function shakeHands(
  transport: Transport,
  { mode, probeMs }: Greeting,
  prepare: Prepare,
  context: OwnerContext,
) {
  const { signal, limits, log } = context;
  const tasks = new TasksClientExtension();
  const client = new Client(IMPLEMENTATION, {
    extensions: [tasks],
    capabilities: { elicitation: { form: {}, url: {} } },
    versionNegotiation: { mode, probe: { timeoutMs: probeMs ?? limits.startupMs } },
    logger: { warn: (message) => log('warn', String(message)) },
  });
  prepare(client, tasks);
  signal.throwIfAborted();
  const unwatch = onAbort(signal, () => void transport.close());
  await client.connect(transport, { signal, timeout: limits.startupMs }).finally(unwatch);
  return client;
}
