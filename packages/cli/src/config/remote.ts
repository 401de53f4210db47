import * as z from 'zod';
import { check, Flaw } from './document.js';
import { oauthOf, oauthSchema } from './oauth.js';
import { headersSchema, httpUrlSchema, text } from './settings.js';
import type { Remote } from './types.js';
import { fromEnv, notSet, type Variables } from './variables.js';

const address = z.preprocess((url) => (url === '' ? undefined : url), httpUrlSchema.nullish()).optional();

/** The keys of an entry that is reached over HTTP, in every app's spelling. */
export const remoteSchema = z.object({
  httpUrl: address,
  url: address,
  serverUrl: address,
  headers: headersSchema.nullish(),
  http_headers: headersSchema.nullish(),
  env_http_headers: headersSchema.nullish(),
  bearer_token_env_var: text.nullish(),
  ...oauthSchema.shape,
});
type Written = z.output<typeof remoteSchema>;

export const addressOf = ({ httpUrl, url, serverUrl }: Written) => httpUrl || url || serverUrl;

/** Codex names the variables that hold a header or a token. Only the token must be set. */
function headersFromEnv(
  { env_http_headers, bearer_token_env_var: tokenName }: Written,
  variables: Variables,
) {
  const named = Object.entries(env_http_headers ?? {}).map(([header, name]) => [
    header,
    fromEnv(name, variables)?.trim(),
  ]);
  const token = tokenName && fromEnv(tokenName, variables)?.trim();
  if (tokenName && !token)
    // People put the token itself here.
    throw new Flaw(
      ['bearer_token_env_var'],
      /^[A-Z_][A-Z\d_]*$/.test(tokenName)
        ? notSet(tokenName)
        : 'must name an environment variable that is set',
    );
  const found = check(z.object({ env_http_headers: headersSchema, bearer_token_env_var: headersSchema }), {
    env_http_headers: Object.fromEntries(named.filter(([, value]) => value)),
    bearer_token_env_var: token ? { Authorization: `Bearer ${token}` } : {},
  });
  return { ...found.env_http_headers, ...found.bearer_token_env_var };
}

export function remoteOf(url: string, written: Written, variables: Variables): Remote {
  const all = [written.headers, written.http_headers, headersFromEnv(written, variables)].flatMap((headers) =>
    Object.entries(headers ?? {}),
  );
  // Of two names that differ only in case, `fetch` would send both values as one.
  const headers = Object.fromEntries(new Map(all.map((pair) => [pair[0].toLowerCase(), pair])).values());
  const oauth = oauthOf(written, variables);
  return { url, headers, ...(oauth !== undefined && { oauth }) };
}
