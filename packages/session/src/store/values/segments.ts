// A value's JSON as a run of short segments, made one at a time. Long text and bytes stay raw in them, and are
// escaped or put in base64 only on their way out.
import { isRecord, toBase64, toJson } from '#protocol';
import { encode } from '../database.js';
import { Deferred } from './deferred.js';

export type Segment =
  | { readonly kind: 'json' | 'text'; readonly data: string }
  | { readonly kind: 'bytes'; readonly data: Uint8Array };

/** A multiple of three, so that the base64 of one segment runs on into the next. */
export const SEGMENT_LENGTH = 48 * 1024;
/** A value up to this weight is written as JSON in one go. */
const SMALL = 2_048;
/** Fewer bytes than this cost less as base64 than as a segment. */
const FEW_BYTES = 64;

/** How much of `room` a value leaves. Negative if it does not fit, or if part of it must not be plain JSON. */
function roomLeft(value: unknown, room: number): number {
  if (typeof value === 'string') return room - value.length - 2;
  if (typeof value !== 'object' || value === null) return room - 4;
  if (value instanceof Uint8Array) return value.length > FEW_BYTES ? -1 : room - 2 * value.length - 14;
  if (value instanceof Deferred) return -1;
  let left = room - 2;
  if (Array.isArray(value))
    for (let at = 0; at < value.length && left >= 0; at++) left = roomLeft(value[at], left);
  else if (isRecord(value))
    for (const key in value) {
      if (left < 0) break;
      left = roomLeft(value[key], left - key.length - 3);
    }
  return left;
}

const json = (data: string): Segment => ({ kind: 'json', data });

function* ofText(text: string): Generator<Segment> {
  yield json('"');
  for (let at = 0; at < text.length; ) {
    const splitsPair = (text.codePointAt(at + SEGMENT_LENGTH - 1) ?? 0) > 0xffff;
    const data = text.slice(at, at + SEGMENT_LENGTH - Number(splitsPair));
    // UTF-8 has no way to write half a pair.
    yield data.isWellFormed() ? { kind: 'text', data } : json(JSON.stringify(data).slice(1, -1));
    at += data.length;
  }
  yield json('"');
}

function* ofBytes(bytes: Uint8Array): Generator<Segment> {
  yield json('{"$bytes":"');
  for (let at = 0; at < bytes.length; at += SEGMENT_LENGTH)
    yield { kind: 'bytes', data: bytes.subarray(at, at + SEGMENT_LENGTH) };
  yield json('"}');
}

/** Where the run of small items that starts at `from` ends. Writing them together is several times quicker. */
function endOfRun(list: readonly unknown[], from: number): number {
  let at = from;
  for (let weight = 0; at < list.length && weight < SEGMENT_LENGTH; at++) {
    const left = roomLeft(list[at], SMALL);
    if (left < 0) break;
    weight += SMALL - left;
  }
  return at;
}

function* ofList(list: readonly unknown[]): Generator<Segment> {
  for (let at = 0; at < list.length; ) {
    const end = endOfRun(list, at);
    yield json((at === 0 ? '[' : ',') + encode(list.slice(at, end)).slice(1, -1));
    if (end === at) yield* segmentsOf(list[at]);
    at = Math.max(end, at + 1);
  }
  yield json(']');
}

function* ofRecord(record: Record<string, unknown>): Generator<Segment> {
  const keys = Object.keys(record).filter((key) => record[key] !== undefined);
  const [sole] = keys.length === 1 ? keys : [];
  // The wire's spelling escapes a key that would make the object look like bytes.
  const [spelt] = sole === undefined ? [] : Object.keys(toJson({ [sole]: 0 }) ?? {});
  yield json('{');
  for (const [at, key] of keys.entries()) {
    yield json(`${at === 0 ? '' : ','}${JSON.stringify(spelt ?? key)}:`);
    yield* segmentsOf(record[key]);
  }
  yield json('}');
}

/** The segments of a wire value, which may have deferred parts. */
export function* segmentsOf(value: unknown): Generator<Segment> {
  if (roomLeft(value, SMALL) >= 0) yield json(encode(value));
  else if (value instanceof Deferred) for (const part of value.json()) yield json(part);
  else if (value instanceof Uint8Array) yield* ofBytes(value);
  else if (typeof value === 'string') yield* ofText(value);
  else if (Array.isArray(value)) yield* ofList(value);
  else if (isRecord(value)) yield* ofRecord(value);
}

export function jsonOfSegment(segment: Segment): string {
  if (segment.kind === 'bytes') return toBase64(segment.data);
  return segment.kind === 'text' ? JSON.stringify(segment.data).slice(1, -1) : segment.data;
}

/** A value's JSON, a little at a time. */
export function* jsonOf(value: unknown): Generator<string> {
  for (const segment of segmentsOf(value)) yield jsonOfSegment(segment);
}
