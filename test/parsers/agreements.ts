// For each parser, a property that holds when it and the reference make the same of some bytes.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ConnectionError, codecs, decodeMessage, JsonCounter } from '#protocol';
import { Deframer } from '../../packages/transport/src/byte-stream/framing.js';
import { damaged, messages, STREAM_LIMIT, streams, values } from './inputs.js';
import * as reference from './reference.js';

const REFUSED = Symbol('refused');
const depth = fc.integer({ min: 1, max: 6 });
const splits = fc.array(fc.integer({ min: 1, max: 130 }), { minLength: 1, maxLength: 4 });
const anyOf = (input) => fc.oneof(input, damaged(input));

function expected(read) {
  try {
    return read();
  } catch {
    return REFUSED;
  }
}

/** Ours may refuse only with its own error. */
function actual(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof ConnectionError) return REFUSED;
    throw error;
  }
}

function* piecesOf(bytes, sizes) {
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const piece = bytes.subarray(at, at + sizes[turn % sizes.length]);
    at += piece.length;
    yield piece;
  }
}

function sameValue(encoding, bytes, maxDepth) {
  const value = expected(() => reference.valueIn(encoding, bytes));
  const wanted = value !== REFUSED && reference.depthOf(value) <= maxDepth ? value : REFUSED;
  assert.deepEqual(
    actual(() => codecs[encoding].decode(bytes, maxDepth)),
    wanted,
  );
  return wanted !== REFUSED;
}

function sameCount(encoding, bytes, sizes) {
  const value = expected(() => reference.valueIn(encoding, bytes));
  if (value === REFUSED) return false;
  const count = reference.countOf(value);
  assert.notEqual(
    actual(() => codecs[encoding].decode(bytes, 64, count)),
    REFUSED,
  );
  assert.equal(
    actual(() => codecs[encoding].decode(bytes, 64, count - 1)),
    REFUSED,
  );
  if (encoding === 'cbor') return true;
  const counter = new JsonCounter();
  for (const piece of piecesOf(bytes, sizes)) counter.add(piece);
  assert.equal(counter.count, count);
  return true;
}

function sameFrames(encoding, bytes, maxDepth) {
  const wanted = expected(() => reference.framesIn(encoding, bytes, maxDepth));
  // We skip an unknown code as a kind that nobody knows, and leave a missing id for the schema to refuse.
  const found = actual(() =>
    decodeMessage(encoding, bytes, maxDepth)
      .filter(({ kind }) => !kind.startsWith('compact.'))
      .map((frame) =>
        Object.fromEntries(
          Object.entries(frame).filter(([key, item]) => key !== 'invocationId' || (item ?? null) !== null),
        ),
      ),
  );
  assert.deepEqual(found, wanted);
  return wanted !== REFUSED;
}

const OPENINGS = {
  json: Buffer.from('log\n{"kind":"link.hello"}\n'),
  cbor: Buffer.from('6c6f670aff4342310000000100', 'hex'),
};

function sameMessages(encoding, rest, sizes, isTold) {
  const stream = isTold ? rest : Buffer.concat([OPENINGS[encoding], rest]);
  const found = [];
  const output = {
    message(bytes) {
      if (encoding === 'cbor' || reference.isMessage(bytes) !== undefined) found.push(bytes.toString('hex'));
    },
    fault: () => found.push(reference.TOO_LARGE),
    noise() {},
  };
  const deframer = new Deframer(STREAM_LIMIT, output, isTold ? encoding : undefined);
  for (const piece of piecesOf(stream, sizes)) deframer.push(piece);
  deframer.end();
  const wanted = (encoding === 'cbor' ? reference.recordsIn : reference.linesIn)(stream, STREAM_LIMIT);
  const end = wanted.includes(reference.UNSAID) ? wanted.indexOf(reference.UNSAID) : undefined;
  assert.deepEqual(found.slice(0, end), wanted.slice(0, end));
  return !wanted.includes(reference.TOO_LARGE);
}

/** By name: the arbitraries, and a check of their values that says whether the input was taken. */
export const agreements = Object.fromEntries(
  ['cbor', 'json'].flatMap((encoding) =>
    Object.entries({
      values: [[anyOf(values[encoding]), depth], sameValue],
      'counts of values': [[encoding === 'cbor' ? anyOf(values.cbor) : values.json, splits], sameCount],
      frames: [[anyOf(messages[encoding]), depth], sameFrames],
      framing: [[anyOf(streams[encoding]), splits, fc.boolean()], sameMessages],
    }).map(([name, [inputs, check]]) => [
      `${encoding} ${name}`,
      { inputs, check: (...input) => check(encoding, ...input) },
    ]),
  ),
);
