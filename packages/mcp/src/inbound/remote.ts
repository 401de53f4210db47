import * as z from 'zod';
import { isRecord } from '#protocol';

/** Keeps what sign-in has given, as text, in a place of the app's choice. `key` is the server's URL. */
export interface TokenStore {
  get(key: string): string | undefined | Promise<string | undefined>;
  set(key: string, text: string): void | Promise<void>;
  delete(key: string): void | Promise<void>;
  /** For a store that several processes share. Runs `work` while no other process does so for this key. */
  lock?<Result>(key: string, work: () => Promise<Result>): Promise<Result>;
}

/** How to sign in to a server that wants OAuth. */
export interface OAuthOptions {
  /** A client that was registered by hand. Default: capbroker registers itself. */
  readonly clientId?: string;
  readonly clientSecret?: string;
  /** An https address of the app's client metadata document, which some servers take in place of registration. */
  readonly clientMetadataUrl?: string;
  /** Default: those that the server names. */
  readonly scopes?: readonly string[];
  /** The browser comes back to `http://127.0.0.1:PORT/callback`. Default: any free port. */
  readonly callbackPort?: number;
  /** Default: `capbroker/tokens.json` in the user's own folder for state. */
  readonly tokenFile?: string;
  /** In place of a file: a keychain, say. */
  readonly store?: TokenStore;
}

/** An MCP server that is reached over HTTP. */
export interface Remote {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Sign-in is offered when the server asks for it, unless this is false or `headers` has an `Authorization`. */
  readonly oauth?: false | OAuthOptions;
}

const method = z.custom((value) => typeof value === 'function', 'must be a function');

const oauthSchema = z
  .strictObject({
    clientId: z.string().min(1).optional(),
    clientSecret: z.string().min(1).optional(),
    clientMetadataUrl: z.url({ protocol: /^https$/, error: 'must be an https URL' }).optional(),
    scopes: z.array(z.string().min(1)).optional(),
    callbackPort: z.int().min(0).max(65_535).optional(),
    tokenFile: z.string().min(1).optional(),
    store: z.object({ get: method, set: method, delete: method, lock: method.optional() }).optional(),
  })
  .refine(({ clientId, clientSecret }) => clientId || !clientSecret, 'a clientSecret needs its clientId')
  .refine(({ tokenFile, store }) => !(tokenFile && store), 'give a tokenFile or a store, not both');

// `fetch` would quote a password or a bad header in its error.
const urlSchema = z
  .url({
    protocol: /^https?$/,
    error: 'must be an http or https URL; begin it with http:// or https://',
    abort: true,
  })
  .refine((url) => {
    const { username, password } = new URL(url);
    return !username && !password;
  }, 'must not hold a user name or a password; send those in headers');

const headersSchema = z.unknown().superRefine((headers, ctx) => {
  for (const [name, value] of Object.entries(isRecord(headers) ? headers : {})) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      ctx.addIssue("a name holds a character that no header's name can, such as a space or a colon");
    else if (/[^\t -~\x80-\xff]/.test(String(value).replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '')))
      ctx.addIssue(`the value of ${name} holds a line break, or another character that no header can carry`);
  }
});

export const remoteSchema = z.object({
  url: urlSchema.optional(),
  headers: headersSchema.optional(),
  // A union would hide which member is wrong.
  oauth: z.preprocess((value) => (value === false ? undefined : value), oauthSchema.optional()).optional(),
});
