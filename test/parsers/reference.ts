// What protocol/README.md says that bytes mean, written for plainness and sharing no code with the parsers.
// Each function throws for input that the spec does not allow.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { decode, Tokenizer } from 'cborg';

function must(holds) {
  if (!holds) throw new Error('The spec does not allow this.');
}

const isBytes = (value) => value instanceof Uint8Array;
const isHolder = (value) => typeof value === 'object' && value !== null && !isBytes(value);
const isObject = (value) => isHolder(value) && !Array.isArray(value);

/** MSG-2: the data model, with numbers read as 64-bit floats. */
function modelled(value) {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value === 'number') must(Number.isFinite(value));
  if (Array.isArray(value)) return value.map(modelled);
  if (!isObject(value)) return value;
  must(!Object.hasOwn(value, '__proto__'));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, modelled(item)]));
}

function fromCbor(bytes) {
  const options = {
    allowUndefined: false,
    allowBigInt: true,
    rejectDuplicateMapKeys: true,
    strictUtf8: true,
  };
  // Strings of indefinite length are not allowed.
  for (const tokens = new Tokenizer(bytes, options); !tokens.done(); tokens.next())
    must(![0x5f, 0x7f].includes(bytes[tokens.pos()]));
  return decode(bytes, options);
}

/** MSG-3. */
function unescaped(value) {
  if (Array.isArray(value)) return value.map(unescaped);
  if (!isObject(value)) return value;
  const entries = Object.entries(value);
  const [key, item] = entries.length === 1 ? entries[0] : [''];
  if (key === '$bytes') {
    must(
      typeof item === 'string' && /^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(item),
    );
    return Uint8Array.from(atob(item), (char) => char.charCodeAt(0));
  }
  if (/^\$\$+bytes$/.test(key)) return { [key.slice(1)]: unescaped(item) };
  return Object.fromEntries(entries.map(([name, part]) => [name, unescaped(part)]));
}

function parseJson(bytes) {
  must(isUtf8(bytes));
  return JSON.parse(Buffer.from(bytes).toString());
}

export const valueIn = (encoding, bytes) =>
  modelled(encoding === 'cbor' ? fromCbor(new Uint8Array(bytes)) : unescaped(parseJson(bytes)));

export const depthOf = (value) =>
  isHolder(value) ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

/** Toward `maxValues`. */
export function countOf(value) {
  if (!isHolder(value)) return isBytes(value) ? 16 : typeof value === 'string' ? 2 : 1;
  const forKey = Array.isArray(value) ? 0 : 2;
  return Object.values(value).reduce((sum, item) => sum + forKey + countOf(item), 4);
}

/** The table of compact frames, read from the spec itself. */
const layouts = new Map(
  [...readFileSync('protocol/README.md', 'utf8').matchAll(/^\| (\d+) +\| (`.*)\|$/gm)].map(
    ([, code, cells]) => [Number(code), cells.match(/\w+/g)],
  ),
);

/** The frames of a message, less the compact ones that are to be skipped. */
export function framesIn(encoding, bytes, maxDepth) {
  const isCompact = (value) => encoding === 'cbor' && Array.isArray(value) && typeof value[0] === 'number';
  const message = valueIn(encoding, bytes);
  return (Array.isArray(message) && !isCompact(message) ? message : [message]).flatMap((frame) => {
    must(depthOf(frame) <= maxDepth);
    if (!isCompact(frame)) {
      must(isObject(frame) && typeof frame.kind === 'string');
      return [frame];
    }
    const [code, ...values] = frame;
    if (!layouts.has(code)) return [];
    const [name, ...fields] = layouts.get(code);
    const given = ['invocationId', ...fields].map((field, at) => [field, values[at] ?? null]);
    return [
      { kind: `client.capability.${name}`, ...Object.fromEntries(given.filter(([, item]) => item !== null)) },
    ];
  });
}

export const TOO_LARGE = 'too large';
/** The spec does not say what follows. */
export const UNSAID = 'unsaid';

/** TR-2: each record, in hex. What lies between records is a log. */
export function recordsIn(stream, limit) {
  const at = stream.indexOf('ff434231', 0, 'hex');
  if (at < 0 || at + 8 > stream.length) return [];
  const length = stream.readUInt32BE(at + 4);
  const end = at + 8 + length;
  if (length > limit) return [TOO_LARGE];
  return end > stream.length
    ? []
    : [stream.toString('hex', at + 8, end), ...recordsIn(stream.subarray(end), limit)];
}

/** Whether a line is a message or a log (TR-5). Undefined if it is not JSON, and so may be taken for a broken message. */
export function isMessage(line) {
  try {
    const value = parseJson(line);
    const kind = (Array.isArray(value) ? value[0] : value)?.kind;
    return typeof kind === 'string' && /^(link|client\.capability)\./.test(kind);
  } catch {
    return undefined;
  }
}

/** TR-1: each line that is a message, in hex. */
export function linesIn(stream, limit) {
  const found = [];
  const lines = stream.toString('latin1').split('\n');
  for (const [at, text] of lines.entries()) {
    const line = Buffer.from(text.replace(/^\xef\xbb\xbf/, '').replace(/\r$/, ''), 'latin1');
    const counts = at < lines.length - 1 && isMessage(line);
    // A line that is too long to keep cannot be parsed, only searched for a kind that is plainly written.
    if (line.length > limit && /"kind"\s*:\s*"(link|client\.capability)\./.test(text))
      return [...found, counts ? TOO_LARGE : UNSAID];
    if (line.length > limit && isMessage(line) !== false) return [...found, UNSAID];
    if (counts) found.push(line.toString('hex'));
  }
  return found;
}
