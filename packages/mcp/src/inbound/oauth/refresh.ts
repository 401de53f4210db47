import {
  discoverAuthorizationServerMetadata,
  OAuthError,
  OAuthErrorCode,
  refreshAuthorization,
} from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { type Grant, partOfGrant } from './grant.js';
import { withIssuerFetch } from './issuer-fetch.js';
import { type Server, settingsOf } from './server.js';

const MAY_PASS: readonly string[] = [OAuthErrorCode.ServerError, OAuthErrorCode.TemporarilyUnavailable];

/**
 * Asks the grant's own issuer, whoever the server names today. Resolves with nothing if the issuer refuses for good.
 * The SDK's `auth()` is not used, since it would take a passing failure as the cue to register and sign in anew.
 */
export async function refresh(
  grant: Grant,
  refreshToken: string,
  server: Server,
  { clock, signal }: OwnerContext,
): Promise<Grant | undefined> {
  const { issuer, client, resource } = grant;
  const metadata = await withIssuerFetch(server, { clock, signal }, (fetchFn) =>
    discoverAuthorizationServerMetadata(issuer, { fetchFn }),
  );
  const { clientSecret = client.client_secret } = settingsOf(server);
  const clientInformation = { ...client, client_secret: clientSecret };
  // Not even closing cuts this short: the old refresh token may be spent already, and the new one is in the reply.
  return withIssuerFetch(server, { clock }, (fetchFn) =>
    refreshAuthorization(issuer, { metadata, clientInformation, refreshToken, resource, fetchFn }).then(
      (tokens) => ({ ...grant, ...partOfGrant(tokens, clock.now()) }),
      (error) => {
        if (!(error instanceof OAuthError) || MAY_PASS.includes(error.code)) throw error;
        return undefined;
      },
    ),
  );
}
