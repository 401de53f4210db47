// MCP's `_meta`, and the keys by which the two sides of a gateway speak through the host's `meta`.
import { defaultLimits, isRecord, toWireValue } from '#protocol';

type Meta = Record<string, unknown>;

/** In the `meta` of a tool, a result, a failure or a field: what its MCP server said that the host has no place for. */
export const AS_GIVEN = 'capbroker/mcp';
/** In the `meta` of a call that an MCP client made. */
export const VIA = 'capbroker/via';
/** In the `_meta` of a call that failed: our own account of it. */
export const ACCOUNT = 'capbroker/error';

/** These speak of one connection, and would mislead on the next. */
const OF_ONE_HOP = new Set([
  'progressToken',
  AS_GIVEN,
  VIA,
  ACCOUNT,
  ...[
    'protocolVersion',
    'clientInfo',
    'clientCapabilities',
    'serverInfo',
    'logLevel',
    'subscriptionId',
    'related-task',
  ].map((name) => `io.modelcontextprotocol/${name}`),
]);

/** Levels that a frame puts around a member of `meta`. */
const WRAPPING = 8;

/** Whether the host can carry it. What it cannot is left out, so that it costs no tool and no result. */
export function canTravel(member: [key: string, value: unknown]): boolean {
  try {
    toWireValue(Object.fromEntries([member]), defaultLimits.maxDepth - WRAPPING);
    return true;
  } catch {
    return false;
  }
}

/** What goes on to the next hop, or undefined if nothing does. */
export function passedOn(meta: unknown): Meta | undefined {
  if (!isRecord(meta)) return undefined;
  const kept = Object.entries(meta).filter((member) => !OF_ONE_HOP.has(member[0]) && canTravel(member));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export function asGivenIn(holder: unknown): Meta | undefined {
  const given = isRecord(holder) && isRecord(holder.meta) ? holder.meta[AS_GIVEN] : undefined;
  return isRecord(given) ? given : undefined;
}

/** A result has a place of its own for these, or they would make it another kind of reply. */
const NOT_OWN = new Set([
  'content',
  'structuredContent',
  'isError',
  '_meta',
  'resultType',
  'task',
  'inputRequests',
  'requestState',
  'toolResult',
  'ttlMs',
  'cacheScope',
]);

/** The fields of a tool's result that MCP does not define, or undefined if it has none. */
export function ownFieldsOf(result: Meta | undefined): Meta | undefined {
  if (!result) return undefined;
  const own = Object.entries(result).filter((member) => !NOT_OWN.has(member[0]) && canTravel(member));
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}
