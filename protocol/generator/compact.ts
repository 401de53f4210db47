import { compact } from '../../packages/protocol/src/codec/compact.js';
import { decodeMessage } from '../../packages/protocol/src/codec/messages.js';
import { validVectors } from './valid.js';
import { encoded, type Vector } from './vector.js';

/** Each valid vector that has a compact form: its JSON as before, and its CBOR in that form. */
export const compactVectors = validVectors.flatMap((vector): Vector[] => {
  const frames = decodeMessage('json', Buffer.from(vector.json ?? ''), 64);
  const items = frames.map((frame) => compact(frame) ?? frame);
  return items.some(Array.isArray)
    ? [{ ...vector, cbor: encoded(items.length === 1 ? items[0] : items).cbor }]
    : [];
});
