// A payload is stored as pieces. A piece is a run of segments, each a byte for its kind, four for its length, and its data.
import { ANY_DEPTH, fromJson, isRecord } from '#protocol';
import { jsonOfSegment, SEGMENT_LENGTH, type Segment } from './segments.js';

const KINDS = ['json', 'text', 'bytes'] as const;
const HEAD_BYTES = 5;
const PIECE_LENGTH = 2 * SEGMENT_LENGTH;

export interface Piece {
  readonly data: Uint8Array;
  /** About how long its JSON is. */
  readonly jsonBytes: number;
}

function pieceOf(segments: readonly Segment[]): Piece {
  const buffer = Buffer.allocUnsafe(
    segments.reduce((sum, { data }) => sum + HEAD_BYTES + Buffer.byteLength(data), 0),
  );
  let [at, jsonBytes] = [0, 0];
  for (const { kind, data } of segments) {
    const start = at + HEAD_BYTES;
    const length = typeof data === 'string' ? buffer.write(data, start) : data.length;
    if (typeof data !== 'string') buffer.set(data, start);
    buffer.writeUInt8(KINDS.indexOf(kind), at);
    buffer.writeUInt32BE(length, at + 1);
    at = start + length;
    jsonBytes += kind === 'bytes' ? 4 * Math.ceil(length / 3) : length;
  }
  return { data: buffer, jsonBytes };
}

export function* piecesOf(segments: Iterable<Segment>): Generator<Piece> {
  let gathered: Segment[] = [];
  let length = 0;
  for (const segment of segments) {
    const last = gathered.at(-1);
    if (last?.kind === 'json' && segment.kind === 'json')
      gathered[gathered.length - 1] = { kind: 'json', data: last.data + segment.data };
    else gathered.push(segment);
    length += segment.data.length;
    if (length < PIECE_LENGTH) continue;
    yield pieceOf(gathered);
    [gathered, length] = [[], 0];
  }
  if (gathered.length > 0) yield pieceOf(gathered);
}

export function* segmentsIn(piece: Uint8Array): Generator<Segment> {
  const buffer = Buffer.from(piece.buffer, piece.byteOffset, piece.length);
  for (let at = 0; at < buffer.length; ) {
    const kind = KINDS[buffer.readUInt8(at)] ?? 'json';
    const data = buffer.subarray(at + HEAD_BYTES, at + HEAD_BYTES + buffer.readUInt32BE(at + 1));
    yield kind === 'bytes' ? { kind, data } : { kind, data: data.toString() };
    at += HEAD_BYTES + data.length;
  }
}

/** The value that segments stand for. Bytes do not go through base64: the JSON gets `#` and their number in its place. */
export function valueOfSegments(segments: Iterable<Segment>): unknown {
  const binaries: Uint8Array[][] = [];
  const texts: string[] = [];
  let inBytes = false;
  for (const segment of segments) {
    if (segment.kind !== 'bytes') texts.push(jsonOfSegment(segment));
    else if (inBytes) binaries.at(-1)?.push(segment.data);
    else texts.push(`#${binaries.push([segment.data]) - 1}`);
    inBytes = segment.kind === 'bytes';
  }
  const revive = (_key: string, value: unknown) => {
    const mark = isRecord(value) && Object.keys(value).length === 1 ? value.$bytes : undefined;
    const parts =
      typeof mark === 'string' && mark.startsWith('#') ? binaries[Number(mark.slice(1))] : undefined;
    return parts ? joined(parts) : value;
  };
  return fromJson(JSON.parse(texts.join(''), binaries.length > 0 ? revive : undefined), ANY_DEPTH);
}

function joined(parts: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}
