import { connectProvider } from 'capbroker';
import { ServerClient } from 'capbroker/client';
import { channelPair } from 'capbroker/transport';
import { sessionRig } from '../sessions/rig.js';

/** Each user's token is their id. `ops` is only a name, for rules. */
const ROLES = {
  nobody: ['ops'],
  owner: ['call'],
  stranger: ['call'],
  approver: ['approve', 'ops'],
  outsider: ['approve'],
  both: ['call', 'approve', 'ops'],
  admin: ['admin'],
};

const tool = (name) => ({ name, run: (args) => args });

/**
 * A `sessionRig` with users, whose `roles` a test may change. `deploy` needs the yes of `ops`, and `tidy` anyone's.
 * `as(id)` gives that user's clients, and `as('server')` those of the server's own token.
 */
export async function peopleRig(t, options = {}) {
  const roles = new Map(Object.entries(ROLES));
  const rig = await sessionRig(t, {
    tools: [tool('deploy'), tool('tidy')],
    host: {
      rules: [
        { tool: 'deploy', decision: 'ask', approvers: ['ops'] },
        { tool: 'tidy', decision: 'ask' },
      ],
    },
    authenticate: async ({ token }) => roles.has(token) && { id: token, roles: roles.get(token) },
    ...options,
  });
  const as = (id, { url, token: own, attach, request } = rig) => {
    const token = id === 'server' ? own : id;
    return {
      token,
      overview: new ServerClient({ url, token }),
      attach: (session, more) => attach({ token, id: session, ...more }),
      request: (method, path, body) =>
        request(method, `/api/${path}`, body, { authorization: `Bearer ${token}` }),
    };
  };
  /** A provider that one session alone sees. */
  const provide = async (sessionId, tools) => {
    const [near, channel] = channelPair();
    const [provider] = await Promise.all([
      connectProvider({ channel, name: 'scoped', tools }),
      rig.host.accept(near, { sessionId }),
    ]);
    t.after(() => provider.close());
  };
  return { ...rig, roles, as, provide };
}
