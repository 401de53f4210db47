import type { OwnerContext } from 'capbroker/host';
import { coalesced, messageOf, waitAtMost } from '#protocol';
import type { Connection } from './connection.js';
import { explain } from './explain.js';
import { type Listed, listTools } from './list.js';

const RESUBSCRIBE_MS = 500;

/**
 * A 2026 server tells of changes only on a subscription. One that is dropped is opened again, and only if that
 * fails is the server given up, since its calls may be doing well.
 */
async function subscribe(
  connection: Connection,
  onReopened: () => void,
  context: OwnerContext,
): Promise<void> {
  const { client, stop } = connection;
  const { closed } = await client.listen({ toolsListChanged: true }, { timeout: context.limits.startupMs });
  const reopen = async () => {
    await waitAtMost(context.clock, connection.ended, RESUBSCRIBE_MS, 'reconnect');
    await subscribe(connection, onReopened, context);
    onReopened();
  };
  closed.then(reopen).catch((error) => stop(explain(error)));
}

/**
 * Lists a connection's tools, and again whenever they may have changed, until it ends. Resolves once `onList` has
 * taken the first list. `context.signal` gives up only that first one.
 */
export async function followTools(
  connection: Connection,
  onList: (tools: Listed[]) => Promise<void>,
  context: OwnerContext,
): Promise<void> {
  const { client } = connection;
  const list = coalesced(async () => {
    const listed = await listTools(client, context);
    if (client.transport) await onList(listed);
  });
  const onChange = () =>
    void list().catch(
      (error) =>
        client.transport && context.log('warn', `its tools could not be listed again: ${messageOf(error)}`),
    );
  client.setNotificationHandler('notifications/tools/list_changed', onChange);
  if (client.getProtocolEra() === 'modern' && client.getServerCapabilities()?.tools?.listChanged)
    await subscribe(connection, onChange, context);
  await list();
}
