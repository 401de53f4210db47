import type { RawFrame } from '../frames.js';

/**
 * The compact form of the commonest frames, for CBOR links that agree on it: a list of the kind's place in
 * this table, then the values of these fields. Field names are most of a small frame's bytes and decoding
 * time. The table is part of the wire format: rows and fields may be added at the end, and never moved.
 */
export const COMPACT_LAYOUTS = (
  [
    [
      'call',
      'registrationId',
      'offerId',
      'tool',
      'args',
      'admitted',
      'sessionId',
      'turnId',
      'toolCallId',
      'cwd',
      'meta',
      'durable',
    ],
    ['accepted'],
    ['admitted'],
    ['result', 'result'],
    ['release'],
    ['progress', 'current', 'total', 'message'],
    ['interaction_request', 'interactionId', 'request'],
    ['interaction_result', 'interactionId', 'result'],
    ['result_chunk', 'index', 'data'],
    ['credit', 'chunks'],
  ] as const
).map(([name, ...fields], code) => ({
  code,
  kind: `client.capability.${name}`,
  fields: ['invocationId', ...fields],
}));

const layoutByKind = new Map(COMPACT_LAYOUTS.map((layout) => [layout.kind, layout]));

/** Undefined for a frame that has no compact form. Null stands for an absent field, so a frame with a null has none. */
export function compact(frame: RawFrame): unknown[] | undefined {
  const layout = layoutByKind.get(frame.kind);
  if (!layout) return undefined;
  const values: unknown[] = [layout.code];
  for (const field in frame) {
    const value = frame[field];
    if (field === 'kind' || value === undefined) continue;
    const at = layout.fields.indexOf(field) + 1;
    if (at === 0 || value === null) return undefined;
    while (values.length < at) values.push(null);
    values[at] = value;
  }
  return values;
}

/** A kind or a field that only a newer peer knows is passed on as an unknown kind, or dropped. */
export function expand(code: number, values: readonly unknown[]): RawFrame {
  const layout = COMPACT_LAYOUTS[code];
  if (!layout) return { kind: `compact.${code}` };
  const frame: { kind: string; [field: string]: unknown } = { kind: layout.kind, invocationId: values[1] };
  for (let at = 2; at < values.length; at++) {
    const field = layout.fields[at - 1];
    if (field !== undefined && values[at] !== null) frame[field] = values[at];
  }
  return frame;
}
