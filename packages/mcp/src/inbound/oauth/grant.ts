import type { OAuthTokens } from '@modelcontextprotocol/client';
import * as z from 'zod';

/** What a header can carry. The error for anything else would quote it. */
const tokenSchema = z.string().regex(/^[!-~]+$/);

export const grantSchema = z.object({
  /** The MCP server that it is for. */
  url: z.string(),
  /** Who gave it. The refresh token and the client's secret go nowhere else. */
  issuer: z.string(),
  resource: z.string().optional(),
  client: z.object({
    client_id: z.string(),
    client_secret: z.string().optional(),
    token_endpoint_auth_method: z.string().optional(),
  }),
  /** Those that were asked for, given or not, and any others that were given. */
  scopes: z.array(z.string()),
  accessToken: tokenSchema,
  refreshToken: z.string().optional(),
  expiresAt: z.number().optional(),
});

/** All that one sign-in has given. */
export type Grant = z.infer<typeof grantSchema>;

export function partOfGrant({ access_token, refresh_token, expires_in }: OAuthTokens, now: number) {
  if (!tokenSchema.safeParse(access_token).success)
    throw new Error('the authorization server gave an access token that no header can carry');
  const expiresAt = now + (expires_in || Infinity) * 1000;
  return {
    accessToken: access_token,
    refreshToken: refresh_token,
    expiresAt: Number.isFinite(expiresAt) ? expiresAt : undefined,
  };
}

export const hasExpired = ({ expiresAt = Infinity }: Grant, now: number) => expiresAt <= now;

export const covers = (grant: Grant, scopes: readonly string[]) =>
  scopes.every((scope) => grant.scopes.includes(scope));
