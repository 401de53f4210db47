import * as z from 'zod';
import { isRecord } from '#protocol';
import { Flaw } from './document.js';
import { flag, httpUrlSchema, numeral, text } from './settings.js';
import type { Remote } from './types.js';
import { pathOf, type Variables } from './variables.js';

const port = numeral(
  (value) => Number.isInteger(value) && value >= 0 && value <= 65_535,
  'must be a port number',
).nullish();
/** Claude Code writes them as one text, with spaces between. */
const scopes = z
  .union([text, z.array(text)], 'must be a list of scopes')
  .transform((given) => [given].flat().flatMap((scope) => scope.match(/\S+/g) ?? []))
  .nullish();

const settingsSchema = z.object({
  enabled: flag.nullish(),
  clientId: text.nullish(),
  clientSecret: text.nullish(),
  clientMetadataUrl: httpUrlSchema.nullish(),
  scopes,
  callbackPort: port,
  redirectUri: httpUrlSchema.nullish(),
  tokenFile: text.nullish(),
});

const plain = (key: string) => key.toLowerCase().replaceAll('_', '');
const OWN_KEYS = new Map([
  ...Object.keys(settingsSchema.shape).map((key): [string, string] => [plain(key), key]),
  ['scope', 'scopes'],
  ['callbackurl', 'redirectUri'],
]);

/** Where an entry keeps its sign-in. Cursor says `auth`. */
export const OAUTH_KEYS = ['oauth', 'auth'];

/** The settings that are read, under capbroker's names for them, and the keys of the others. */
export function respell(value: unknown): { own: unknown; unread: string[] } {
  if (value === true || value === 'oauth') return { own: {}, unread: [] };
  if (value === false) return { own: { enabled: false }, unread: [] };
  if (!isRecord(value)) return { own: value, unread: [] };
  const known = Object.entries(value).flatMap(([key, item]) => {
    const own = OWN_KEYS.get(plain(key));
    return own ? [[own, item]] : [];
  });
  return {
    own: Object.fromEntries(known),
    unread: Object.keys(value).filter((key) => !OWN_KEYS.has(plain(key))),
  };
}

/** The keys of an entry that are about sign-in, after `respell`. */
export const oauthSchema = z.object({
  oauth: z.object(settingsSchema.shape, 'must be false, or an object such as { "clientId": "…" }').nullish(),
  auth: settingsSchema.nullish(),
  scopes,
  mcp_oauth_callback_port: port,
});

export function oauthOf(written: z.output<typeof oauthSchema>, variables: Variables): Remote['oauth'] {
  const given = { ...written.auth, ...written.oauth };
  if (given.enabled === false) return false;
  if (given.clientSecret && !given.clientId)
    throw new Flaw([written.oauth ? 'oauth' : 'auth'], 'a client secret needs its client id');
  const redirectPort = Number(given.redirectUri && new URL(given.redirectUri).port) || undefined;
  const options = {
    clientId: given.clientId || undefined,
    clientSecret: given.clientSecret || undefined,
    clientMetadataUrl: given.clientMetadataUrl ?? undefined,
    scopes: given.scopes ?? written.scopes ?? undefined,
    callbackPort: given.callbackPort ?? redirectPort ?? written.mcp_oauth_callback_port ?? undefined,
    tokenFile: given.tokenFile ? pathOf(given.tokenFile, variables) : undefined,
  };
  const set = Object.entries(options).filter(([, value]) => value !== undefined);
  return set.length > 0 ? Object.fromEntries(set) : undefined;
}
