import type { OAuthOptions, Remote } from '../remote.js';

/** A server that may want sign-in, with the name that a person knows it by. */
export type Server = Remote & { readonly name: string };

export const usesOAuth = ({ oauth, headers = {} }: Remote): boolean =>
  oauth !== false && !Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');

export const settingsOf = ({ oauth }: Remote): OAuthOptions => oauth || {};

/** The command that signs in. A scope is the server's text, so one that a shell would read is left out. */
export function loginCommand({ name }: Server, scopes: readonly string[] = []): string {
  const flags = scopes
    .filter((scope) => /^\w[\w.:/-]{0,200}$/.test(scope))
    .map((scope) => `--scope ${scope}`);
  return ['capbroker login', name, ...flags].join(' ');
}
