import { ServerError, SessionClient } from 'capbroker/client';
import type { SessionKeeper } from '#mcp';
import type { StartedServer } from '../serve/start.js';

/** Keeps each MCP client's session on the inspector's server, where it belongs to the client's user if it has one. */
export function sessionsOn({ url, token, users }: StartedServer): SessionKeeper {
  return {
    open: (id, caller) =>
      SessionClient.createOrAttach({
        url,
        id,
        token: users.find((user) => user.id === caller?.id)?.token ?? token,
      }),
    close: (id) =>
      SessionClient.of({ url, token, id })
        .delete()
        .catch((error) => {
          // Someone has deleted it in the inspector.
          if (!(error instanceof ServerError && error.code === 'unknown_session')) throw error;
        }),
  };
}
