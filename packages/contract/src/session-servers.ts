import { clip, isRecord, seemsToRestrict } from '#protocol';

/** An empty `sandbox` is the strictest one. */
const restricts = ([key, value]: [string, unknown]) =>
  seemsToRestrict(key, value) || (key === 'sandbox' && isRecord(value));

/** Why a session's `mcpServers` cannot be started as they ask, if they cannot. */
export function restrictionIn(servers: unknown): string | undefined {
  for (const [name, entry] of Object.entries(isRecord(servers) ? servers : {})) {
    const [key] = Object.entries(isRecord(entry) ? entry : {}).find(restricts) ?? [];
    if (key !== undefined)
      return `"${clip(key)}" of "${clip(name)}" looks like a restriction, which a session's server cannot have; put that server in the config file`;
  }
  return undefined;
}
