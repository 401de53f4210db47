import type { OwnerContext } from 'capbroker/host';
import type { ToolContext } from 'capbroker/provider';
import type { Connection, Prepare } from './connection.js';
import { dialChild } from './dial-child.js';
import { dialRemote } from './dial-remote.js';
import { Account } from './oauth/account.js';
import { authorizing } from './oauth/authorizing.js';
import { usesOAuth } from './oauth/server.js';
import { signInStep } from './oauth/step.js';
import { type ConnectMcpOptions, isRemote } from './options.js';

/** Makes the connections to one server. */
export interface Dialer {
  /** Connects in the newest revision that the server speaks, unless it is `knownToBeOld`. Leaves nothing if it rejects. */
  dial(knownToBeOld: boolean, prepare: Prepare, signal: AbortSignal): Promise<Connection>;
  /** Gives a test of whether a connection's dialling began after this moment. */
  fromNowOn(): (connection: Connection) => boolean;
  /** For after a `SignInRequired`. Has the person sign in, as a URL step of this call, and rejects if they do not. */
  signIn?(ctx: Pick<ToolContext, 'ask' | 'signal'>): Promise<void>;
}

function wayTo(options: ConnectMcpOptions, context: OwnerContext): Omit<Dialer, 'fromNowOn'> {
  if (!isRemote(options))
    return {
      dial: (knownToBeOld, prepare, signal) =>
        dialChild(options, knownToBeOld ? 'legacy' : 'auto', prepare, { ...context, signal }),
    };
  const account = usesOAuth(options) ? new Account(options, context) : undefined;
  const destination = { ...options, authorize: account && authorizing(account) };
  return {
    dial: (knownToBeOld, prepare, signal) =>
      dialRemote(destination, knownToBeOld, prepare, { ...context, signal }),
    signIn: account && signInStep(account),
  };
}

export function dialerOf(options: ConnectMcpOptions, context: OwnerContext): Dialer {
  const { dial, signIn } = wayTo(options, context);
  const places = new WeakMap<Connection, number>();
  let begun = 0;
  return {
    signIn,
    async dial(...terms) {
      const place = ++begun;
      const connection = await dial(...terms);
      places.set(connection, place);
      return connection;
    },
    fromNowOn() {
      const before = begun;
      return (connection) => (places.get(connection) ?? 0) > before;
    },
  };
}
