import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import type { Reply } from '../patient-fetch.js';

/** What a server said when it refused a request for want of a token, or of a wider one. */
export interface Challenge {
  readonly resourceMetadataUrl?: URL;
  readonly scopes: readonly string[];
  /** The token is good, but for too little. */
  readonly isStepUp: boolean;
}

export const scopesIn = (scope = ''): string[] => scope.split(/\s+/).filter(Boolean);

export function challengeOf({ status, headers }: Reply): Challenge | undefined {
  if (status !== 401 && status !== 403) return undefined;
  const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(
    new Response(null, { headers: [...headers] }),
  );
  const isStepUp = error === 'insufficient_scope';
  return status === 401 || isStepUp ? { resourceMetadataUrl, scopes: scopesIn(scope), isStepUp } : undefined;
}
