import { codecs } from '../../packages/protocol/src/codec/messages.js';

export interface Vector {
  readonly name: string;
  readonly from: 'provider' | 'host';
  readonly json?: string;
  /** Hex. */
  readonly cbor?: string;
}

export interface InvalidVector extends Vector {
  readonly rule: string;
  readonly stage: 'message' | 'frame';
  readonly reason: string;
}

export function encoded(message: unknown): { json: string; cbor: string } {
  return {
    json: Buffer.from(codecs.json.encode(message)).toString(),
    cbor: Buffer.from(codecs.cbor.encode(message)).toString('hex'),
  };
}

export function about(name: string, fields: object = {}): object {
  return { kind: `client.capability.${name}`, invocationId: 'a-1', ...fields };
}

/** A `link.ping` with one more field, `x`, whose value is spelled out by hand. */
export function pingWith({ json, cbor }: { json?: string; cbor?: string }): { json?: string; cbor?: string } {
  const hex = (text: string) => Buffer.from(text).toString('hex');
  return {
    json: json && `{"kind":"link.ping","x":${json}}`,
    cbor: cbor && `a264${hex('kind')}69${hex('link.ping')}61${hex('x')}${cbor}`,
  };
}

export function nested(lists: number): { json: string; cbor: string } {
  return { json: `${'['.repeat(lists)}0${']'.repeat(lists)}`, cbor: `${'81'.repeat(lists)}00` };
}
