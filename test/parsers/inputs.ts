// Messages that are built by the grammar, in every spelling and a little beyond what is allowed, and then damaged.
import fc from 'fast-check';

const join = (...parts) => Buffer.concat(parts.flat().map((part) => Buffer.from(part)));
const hex = (list) => fc.constantFrom(...list.split(' ').map((digits) => Buffer.from(digits, 'hex')));
const words = (list) => fc.constantFrom(...list.split(' '));
const mostly = (usual, rare, weight = 12) =>
  fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });
const few = (item, maxLength = 3) => fc.array(item, { maxLength });

const text = fc.oneof(
  words(
    'a b 0 1 $bytes $bytes $$bytes $$$bytes bytes kind constructor toString toJSON \ufeff \ufeffa \ufffea AQ==',
  ),
  fc.string({ unit: 'binary', maxLength: 3 }),
  // Decoders have other paths for long text.
  fc
    .tuple(words('\ufeff \ufffe a é'), words('a é 漢 🙂'), fc.nat(300))
    .map(([first, unit, times]) => first + unit.repeat(times)),
);
const key = mostly(text, fc.constant('__proto__'), 40);
const kind = words('link.ping client.capability.accepted other');

/** A head in any width that holds its argument. */
function head(major, argument, wish) {
  const big = BigInt(argument);
  if (big < 24n && wish === 0) return Buffer.of((major << 5) | Number(big));
  const size = [0, 1, 2, 3].find((power) => power >= wish - 1 && big < 1n << BigInt(8 << power));
  return join([[(major << 5) | (24 + size)]], Buffer.from(big.toString(16).padStart(2 << size, '0'), 'hex'));
}
const width = mostly(fc.constant(0), fc.nat(4), 2);
const sized = (major, content) =>
  fc.tuple(content, width).map(([body, wish]) => join(head(major, Buffer.from(body).length, wish), body));
const holding = (major, items) =>
  fc
    .tuple(items, width, fc.nat(4))
    .map(([parts, wish, form]) =>
      form === 0
        ? join([[(major << 5) | 31]], parts, [[0xff]])
        : join(head(major, parts.length, wish), parts),
    );
const pair = (name, item) => fc.tuple(name, item).map((both) => join(both));
const float = (first, length) =>
  fc.uint8Array({ minLength: length, maxLength: length }).map((bits) => join([[first]], bits));
const whole = (major, argument) => fc.tuple(argument, width).map(([value, wish]) => head(major, value, wish));
const magnitude = fc.oneof(
  fc.nat(30),
  fc.nat(),
  fc.bigInt(0n, 2n ** 64n - 1n),
  fc.bigInt(2n ** 53n - 4n, 2n ** 53n + 4n),
);

const cbor = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    mostly(
      fc.oneof(
        whole(0, magnitude),
        whole(1, magnitude),
        float(0xf9, 2),
        float(0xfa, 4),
        float(0xfb, 8),
        hex('f4 f5 f6 3b0020000000000001'),
      ),
      hex(
        'f7 f0 f820 c101 c24101 d81c80 d9010280 5f4101ff 7f6161ff 61ff 63eda080 62c080 f97c00 f97e00 1c ff a10101',
      ),
    ),
    sized(2, fc.uint8Array({ maxLength: 30 })),
    sized(3, text),
    holding(4, few(tie('value'))),
    holding(5, few(pair(sized(3, key), tie('value')))),
    // The guard looks for a repeated key in another way once there are many.
    holding(
      5,
      fc.array(pair(sized(3, fc.nat(400).map(String)), hex('00')), { minLength: 11, maxLength: 26 }),
    ),
  ),
})).value;

const code = mostly(
  whole(0, fc.nat(11)),
  fc.oneof(whole(1, fc.nat(2)), hex('f93c00 f98000 f93800 fa40400000 fb4022000000000000')),
  4,
);
const cborFrame = fc.oneof(
  holding(
    4,
    fc.tuple(code, few(fc.oneof(hex('f6 6161'), cbor), 12)).map(([first, rest]) => [first, ...rest]),
  ),
  holding(
    5,
    fc
      .tuple(pair(sized(3, fc.constant('kind')), sized(3, kind)), few(pair(sized(3, key), cbor), 2))
      .map((all) => all.flat()),
  ),
);

const space = mostly(fc.constant(''), fc.constantFrom(' ', '\t', '\r', '  '), 4);
const escapeAt = (json, at) => {
  const unit = json[at];
  return /[\w$.]/.test(unit ?? '') && !json.includes('\\')
    ? `${json.slice(0, at)}\\u00${unit.charCodeAt(0).toString(16)}${json.slice(at + 1)}`
    : json;
};
const quoted = (content) =>
  fc.tuple(content, fc.nat(30)).map(([value, at]) => escapeAt(JSON.stringify(value), at));
const enclosed = (open, close, items) =>
  fc.tuple(items, space).map(([parts, gap]) => `${gap}${open}${gap}${parts.join(`${gap},`)}${gap}${close}`);
const member = (name, item) =>
  fc.tuple(quoted(name), space, item).map(([left, gap, right]) => `${left}${gap}:${right}`);
/** A repeated key is left to the damage: JSON.parse hides the value that it replaces, and counting does not. */
const members = (item) =>
  fc
    .uniqueArray(key, { maxLength: 3 })
    .chain((names) => fc.tuple(...names.map((name) => member(fc.constant(name), item))));
const base64 = mostly(
  fc.uint8Array({ maxLength: 7 }).map((bytes) => Buffer.from(bytes).toString('base64')),
  fc.string({ unit: fc.constantFrom(...'AQ/+=-_ \n'), maxLength: 8 }),
  4,
);

const json = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    mostly(
      words('0 -0 1.0 1e2 -1.5E-3 9007199254740993 1e308 true false null "\\ud800" "\\"" "\\\\"'),
      words("1e999 NaN 01 1. 'a'"),
    ),
    quoted(text),
    enclosed('{', '}', fc.tuple(member(fc.constant('$bytes'), quoted(base64)))),
    enclosed('[', ']', few(tie('value'))),
    enclosed('{', '}', members(tie('value'))),
  ),
})).value;

const frameWith = (item) =>
  enclosed(
    '{',
    '}',
    fc
      .shuffledSubarray([0, 1], { minLength: 1 })
      .chain((order) =>
        fc.tuple(
          ...order.map((which) =>
            which ? member(fc.constant('x'), item) : member(fc.constant('kind'), quoted(kind)),
          ),
        ),
      ),
  );
const messageOf = (frame) => fc.oneof(frame, enclosed('[', ']', few(frame)));

const edit = fc.tuple(
  fc.nat(),
  fc.nat(2),
  fc.oneof(
    fc.uint8Array({ maxLength: 2 }),
    words('" \\ [ ] { } , : $ = \n'),
    hex('ff 9f bf 81 a1 5b 7b 9b efbbbf'),
  ),
);

/** Cuts, inserts and overwrites bytes. */
export const damaged = (input) =>
  fc.tuple(input, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([bytes, edits]) =>
    edits.reduce((last, [place, removed, added]) => {
      const at = place % (last.length + 1);
      return join(last.subarray(0, at), added, last.subarray(at + removed));
    }, bytes),
  );

export const values = { cbor, json: json.map((one) => Buffer.from(one)) };
export const messages = {
  cbor: fc.oneof(cborFrame, holding(4, few(mostly(cborFrame, cbor)))),
  json: messageOf(mostly(frameWith(json), json)).map((one) => Buffer.from(one)),
};

const padding = fc.nat(90).map((length) => `"${'x'.repeat(length)}"`);
const line = fc
  .tuple(
    mostly(fc.constant(''), fc.constant('\ufeff'), 4),
    messageOf(frameWith(mostly(padding, frameWith(padding), 3))),
    fc.constantFrom('\n', '\r\n'),
  )
  .map((parts) => join(parts));
const record = fc
  .uint8Array({ maxLength: 104, size: 'max' })
  .map((body) => join(Buffer.from('ff434231000000', 'hex'), [[body.length]], body));
const log = fc.oneof(
  fc.string().map((said) => join(said, '\n')),
  hex('0a 0d0a ff ff43 ff4342 ffff 78'),
);

/** The limit that the sizes in these streams straddle. */
export const STREAM_LIMIT = 100;
export const streams = {
  cbor: few(fc.oneof(record, record, log, line), 6).map((parts) => join(parts)),
  json: few(fc.oneof(line, line, log), 6).map((parts) => join(parts)),
};
