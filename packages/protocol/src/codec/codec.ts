import { ConnectionError } from '../errors.js';

/** How messages are written on the wire. */
export type Encoding = 'cbor' | 'json';

/** Turns wire values (see `toWireValue`) into bytes and back. */
export interface Codec {
  encode(value: unknown): Uint8Array;
  /** Safe on untrusted bytes. Throws a `ConnectionError` that says what is wrong with them. */
  decode(bytes: Uint8Array, maxDepth: number, maxValues?: number): unknown;
  /** Throws as `decode` would if the bytes hold more than `maxValues`, and builds none of them. */
  checkCount(bytes: Uint8Array, maxValues: number): void;
  /** Whether these bytes, if they are valid at all, hold a list. */
  isList(bytes: Uint8Array): boolean;
  /** Makes one encoded list out of items that are encoded already. */
  join(items: readonly Uint8Array[]): Uint8Array;
}

/** Work that pauses now and then, so that whoever drives it can let other work in. */
export type Steps<Result> = Generator<void, Result, void>;

/**
 * A codec's `decode` for a large value. Long lists and objects are cut between their members into pieces of at most
 * `pieceBytes`, and each step decodes one.
 */
export type PieceDecoder = (
  bytes: Uint8Array,
  limits: { readonly maxDepth: number; readonly maxValues: number },
  pieceBytes: number,
) => Steps<unknown>;

export class MalformedBytes extends ConnectionError {}

export function malformed(what: string, Kind = ConnectionError): ConnectionError {
  return new Kind('protocol_violation', `a message is malformed: ${what}`);
}

export function tooDeep(): ConnectionError {
  return new ConnectionError('limit_exceeded', 'a message is nested deeper than limits.maxDepth allows');
}

class TooManyValues extends ConnectionError {}

export function tooManyValues(maxValues: number): ConnectionError {
  return new TooManyValues('limit_exceeded', `it holds more than limits.maxValues (${maxValues})`);
}

export const isTooManyValues = (error: unknown): boolean => error instanceof TooManyValues;
