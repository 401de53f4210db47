import { isRecord } from '#protocol';

/** Whether two values are the same on the wire, where an undefined member is absent and all bytes are alike. */
export function same(one: unknown, other: unknown): boolean {
  if (Object.is(one, other)) return true;
  if (one instanceof Uint8Array || other instanceof Uint8Array)
    return one instanceof Uint8Array && other instanceof Uint8Array && Buffer.compare(one, other) === 0;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, at) => same(item, other[at]));
  if (!isRecord(one) || !isRecord(other)) return false;
  for (const key in one) if (!same(one[key], other[key])) return false;
  for (const key in other) if (one[key] === undefined && other[key] !== undefined) return false;
  return true;
}

export const show = (value: unknown): string =>
  `${JSON.stringify(value, (_, member) => (typeof member === 'bigint' ? `${member}n` : member))}`.slice(
    0,
    300,
  );
