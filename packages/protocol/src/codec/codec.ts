import { ConnectionError } from '../errors.js';

/** How messages are written on the wire. */
export type Encoding = 'cbor' | 'json';

/** Turns wire values (see `toWireValue`) into bytes and back. */
export interface Codec {
  encode(value: unknown): Uint8Array;
  /** Safe on untrusted bytes. Throws a `ConnectionError` that says what is wrong with them. */
  decode(bytes: Uint8Array, maxDepth: number): unknown;
  /** Whether these bytes, if they are valid at all, hold a list. */
  isList(bytes: Uint8Array): boolean;
  /** Makes one encoded list out of items that are encoded already. */
  join(items: readonly Uint8Array[]): Uint8Array;
}

export function malformed(what: string): ConnectionError {
  return new ConnectionError('protocol_violation', `a message is malformed: ${what}`);
}

export function tooDeep(): ConnectionError {
  return new ConnectionError('limit_exceeded', 'a message is nested deeper than limits.maxDepth allows');
}
