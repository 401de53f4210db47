import type { Transport, VersionNegotiationMode } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import type { OwnerContext } from 'capbroker/host';
import { IMPLEMENTATION, NO_TIMEOUT } from '../sdk.js';
import type { Prepare } from './connection.js';
import { CheckingClient } from './shortcut.js';
import { unlessAborted, withinStartup } from './startup-limit.js';

/** Which revision to try, and how long to wait for the answer to the version probe. */
export interface Greeting {
  readonly mode: VersionNegotiationMode;
  readonly probeMs?: number;
}

export async function shakeHands(
  transport: Transport,
  { mode, probeMs }: Greeting,
  prepare: Prepare,
  context: OwnerContext,
) {
  const tasks = new TasksClientExtension();
  const client = new CheckingClient(IMPLEMENTATION, {
    extensions: [tasks],
    capabilities: { elicitation: { form: {}, url: {} } },
    versionNegotiation: { mode, probe: { timeoutMs: probeMs ?? NO_TIMEOUT } },
    logger: { warn: (message) => context.log('warn', String(message)) },
  });
  prepare(client, tasks);
  await withinStartup(context, 'its greeting', (signal) =>
    unlessAborted(signal, client.connect(transport, { signal, timeout: NO_TIMEOUT })).finally(() => {
      if (signal.aborted) void transport.close();
    }),
  );
  return client;
}
