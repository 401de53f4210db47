import type { Setting } from './serving.js';

/** Gives providers that are still starting a moment to join, before something is listed. Undefined if none is. */
export function beforeListing(_setting: Setting): Promise<void> | undefined {
  return undefined;
}

/** The name by which the host knows the tool that a client has named. */
export function hostNameOf(
  { core }: Setting,
  name: string,
  sessionId: string,
  _signal: AbortSignal,
): string | Promise<string> {
  return core.findByModelName(name, sessionId) ?? name;
}
