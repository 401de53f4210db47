import { isRecord, toWireValue } from '#protocol';

function duplicate(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(duplicate);
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (!isRecord(value)) return value;
  const copy = { ...value };
  for (const key of Object.keys(copy)) copy[key] = duplicate(copy[key]);
  return copy;
}

/**
 * The value as a provider would get it, sharing nothing with the original. One that cannot be sent is
 * returned as it is, for the link to refuse with the path to the obstacle.
 */
export function copyForWire(value: unknown, maxDepth: number): unknown {
  try {
    return duplicate(toWireValue(value, maxDepth));
  } catch {
    return value;
  }
}
