import { UnsendableError } from './errors.js';
import { formatPath } from './issues.js';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Uint8Array)
  );
}

/** The bytes of any binary value, as a plain view; undefined for other values. */
export function bytesOf(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

/** Thrown inside the walk. Each level adds its own step on the way out, so success pays for no path. */
class Obstacle {
  readonly steps: { key: string | number; holder: object }[] = [];
  constructor(readonly what: string | undefined) {}
}

function enter(holder: object, key: string | number, value: unknown, room: number): unknown {
  try {
    return convert(value, room);
  } catch (thrown) {
    if (thrown instanceof Obstacle) thrown.steps.unshift({ key, holder });
    throw thrown;
  }
}

function convertList(list: readonly unknown[], room: number): unknown {
  let copy = list.constructor === Array ? undefined : Array.from(list);
  for (let at = 0; at < list.length; at++) {
    const item = list[at];
    const converted = enter(list, at, item ?? null, room);
    if (converted === item) continue;
    copy ??= Array.from(list);
    copy[at] = converted;
  }
  return copy ?? list;
}

function convertRecord(record: Record<string, unknown>, room: number): unknown {
  let copy = record.constructor === Object ? undefined : { ...record };
  for (const key of Object.keys(record)) {
    if (key === '__proto__') throw new Obstacle('has a "__proto__" key');
    const item = record[key];
    const converted = item === undefined ? item : enter(record, key, item, room);
    const cleanKey = key.toWellFormed();
    if (converted === item && item !== undefined && cleanKey === key) continue;
    copy ??= { ...record };
    if (item === undefined || cleanKey !== key) delete copy[key];
    if (item !== undefined) copy[cleanKey] = converted;
  }
  return copy ?? record;
}

function convert(value: unknown, room: number): unknown {
  if (typeof value === 'string') return value.toWellFormed();
  if (typeof value === 'boolean' || value === null || value instanceof Uint8Array) return value;
  if (typeof value === 'number') {
    if (Number.isFinite(value)) return value;
    throw new Obstacle(`is ${value}`);
  }
  if (typeof value !== 'object')
    throw new Obstacle(`is ${value === undefined ? value : `a ${typeof value}`}`);
  if (room === 0) throw new Obstacle(undefined);
  if (Array.isArray(value)) return convertList(value, room - 1);
  if ('toJSON' in value && typeof value.toJSON === 'function') return convert(value.toJSON(), room - 1);
  if (value.constructor !== Object) {
    const bytes = bytesOf(value);
    if (bytes) return bytes;
    // A Map, a Set, an Error or a Promise would arrive as an empty object.
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag !== 'Object') throw new Obstacle(`is of type ${tag}`);
  }
  return isRecord(value) ? convertRecord(value, room - 1) : value;
}

function explain({ steps, what }: Obstacle, maxDepth: number): UnsendableError {
  const where = (length: number) => formatPath(steps.slice(0, length).map(({ key }) => key)) || 'the value';
  const unencodable = (length: number, fault: string) =>
    new UnsendableError('unencodable', `${where(length)} ${fault}; only JSON values and bytes can be sent`);
  if (what !== undefined) return unencodable(steps.length, what);
  const repeat = steps.findIndex(({ holder }, at) => steps.findIndex((step) => step.holder === holder) < at);
  if (repeat >= 0) return unencodable(repeat, 'is a circular reference');
  return new UnsendableError(
    'limit_exceeded',
    `${where(4)} is nested deeper than limits.maxDepth (${maxDepth})`,
  );
}

/**
 * Brings a value into the wire's data model, JSON plus bytes, copying only what must change. As in JSON,
 * `undefined` members are dropped and `toJSON` is honoured; half a surrogate pair becomes U+FFFD. Anything
 * that would arrive as something else throws an `UnsendableError` that says where it is.
 */
export function toWireValue(value: unknown, maxDepth: number): unknown {
  try {
    return convert(value, maxDepth);
  } catch (thrown) {
    throw thrown instanceof Obstacle ? explain(thrown, maxDepth) : thrown;
  }
}

/** A copy of a wire value that shares nothing with it. */
export function copyOf<Value>(value: Value): Value;
export function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyOf);
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (!isRecord(value)) return value;
  const copy = { ...value };
  for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key]);
  return copy;
}

/** Roughly how many bytes a wire value takes. Stops counting once past `enough`. */
export function weigh(value: unknown, enough: number): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length + 2;
  let weight = 2;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && weight <= enough; at++) weight += weigh(value[at], enough - weight);
  } else if (isRecord(value)) {
    for (const key in value) {
      if (weight > enough) break;
      weight += key.length + weigh(value[key], enough - weight);
    }
  } else {
    weight = 4;
  }
  return weight;
}
