import { isLoopback } from './websocket/conventions.js';

export interface RequestRules {
  /** Web origins that may connect, such as `https://app.example.com`. By default no page may. */
  readonly allowedOrigins?: readonly string[];
  /** Names besides loopback that a `Host` header may carry. Undefined allows any. */
  readonly allowedHosts?: readonly string[];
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
