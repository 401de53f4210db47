export interface RequestRules {
  /** Web origins that may connect, such as `https://app.example.com`. By default no page may. */
  readonly allowedOrigins?: readonly string[];
  /** Names besides loopback that a `Host` header may carry. Undefined allows any. */
  readonly allowedHosts?: readonly string[];
}

/** A string has `includes` too, and would let in every origin that is a part of it. */
export function checkRules({ allowedOrigins, allowedHosts }: RequestRules): void {
  for (const [name, list] of Object.entries({ allowedOrigins, allowedHosts })) {
    if (list === undefined || (Array.isArray(list) && list.every((item) => typeof item === 'string')))
      continue;
    throw new TypeError(`${name} must be a list of strings.`);
  }
}

/**
 * Why a request must be refused, if it must. Any web page can reach a loopback port: `Origin` gives it
 * away, and `Host` gives away one that has pointed its own DNS name at this machine.
 */
export function refusalOfRequest(
  { origin, host = '' }: { readonly origin?: string; readonly host?: string },
  { allowedOrigins = [], allowedHosts }: RequestRules,
): string | undefined {
  if (origin !== undefined && !allowedOrigins.includes(origin))
    return 'This Origin is not in allowedOrigins.';
  const hostname = host.replace(/:\d+$/, '').toLowerCase();
  if (!allowedHosts || isLoopback(hostname) || allowedHosts.some((name) => name.toLowerCase() === hostname)) {
    return undefined;
  }
  return 'This Host is not in allowedHosts.';
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/** The token in an `Authorization` header, or the empty string. */
export const bearerOf = (authorization = ''): string => /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '';

/** Whether an `Authorization` header carries the token. Its time depends on the token's length alone. */
export function bearsToken(authorization: string | undefined, token: string): boolean {
  const given = bearerOf(authorization);
  let difference = given.length ^ token.length;
  for (let at = 0; at < token.length; at++) difference |= given.charCodeAt(at) ^ token.charCodeAt(at);
  return difference === 0;
}
