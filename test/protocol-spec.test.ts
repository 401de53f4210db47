import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Validator } from '@cfworker/json-schema';
import * as protocol from '#protocol';
import { COMPACT_LAYOUTS } from '../packages/protocol/src/codec/compact.js';
import { rules } from '../packages/testkit/src/conform/rules.js';
import { generatedFiles } from '../protocol/generator/files.js';

const read = (path) => readFileSync(join('protocol', path), 'utf8');
const spec = read('README.md');
const valid = JSON.parse(read('vectors/valid.json'));
const invalid = JSON.parse(read('vectors/invalid.json'));
const stated = spec.split(/^## /m).flatMap((section) => {
  const anchor = section.split('\n')[0].toLowerCase().replaceAll(' ', '-');
  return [...section.matchAll(/^- \*\*([A-Z]+-\d+)\*\*/gm)].map(([, id]) => [
    id,
    `protocol/README.md#${anchor}`,
  ]);
});
const placeOf = new Map(stated);

const control = protocol.controlFrameSchema.options;
const schemas = {
  provider: [
    protocol.helloSchema,
    protocol.registerFrameSchema,
    ...control,
    ...protocol.providerFrameSchema.options,
  ],
  host: [protocol.welcomeSchema, ...control, ...protocol.hostFrameSchema.options],
};
const kindOf = (schema) => schema.shape.kind.value;
const parse = (from, frame) => schemas[from].find((schema) => kindOf(schema) === frame.kind).safeParse(frame);
const decode = (vector, encoding) =>
  protocol.decodeMessage(encoding, Buffer.from(vector[encoding], encoding === 'cbor' ? 'hex' : 'utf8'), 64);
const fits = (name, value) =>
  new Validator(JSON.parse(read(`schemas/${name}.json`)), '2020-12').validate(value).valid;

test('the schemas and vectors are what `npm run protocol` generates', () => {
  const files = generatedFiles();
  const present = ['schemas', 'vectors'].flatMap((folder) =>
    readdirSync(join('protocol', folder)).map((name) => `${folder}/${name}`),
  );
  assert.deepEqual(present.sort(), [...files.keys()].sort());
  for (const [path, text] of files) assert.ok(read(path) === text, `${path} is stale`);
});

test('a valid vector decodes alike from both encodings, and fits both kinds of schema', () => {
  for (const vector of [...valid, ...JSON.parse(read('vectors/compact.json'))]) {
    const frames = decode(vector, 'json');
    assert.deepEqual(decode(vector, 'cbor'), frames, vector.name);
    for (const frame of frames) assert.equal(parse(vector.from, frame).error, undefined, vector.name);
    for (const frame of [JSON.parse(vector.json)].flat())
      assert.ok(fits(`${vector.from}-frame`, frame), vector.name);
  }
});

test('an invalid vector is refused at its stage, for its reason', () => {
  for (const vector of invalid) {
    const encodings = ['json', 'cbor'].filter((encoding) => encoding in vector);
    assert.ok(encodings.length > 0 && placeOf.has(vector.rule), vector.name);
    for (const encoding of encodings) {
      if (vector.stage === 'message') {
        assert.throws(
          () => decode(vector, encoding),
          ({ message }) => message.includes(vector.reason),
          vector.name,
        );
      } else {
        const said = protocol.describeIssues(
          parse(vector.from, decode(vector, encoding)[0]).error?.issues ?? [],
        );
        assert.ok(said.includes(vector.reason), `${vector.name}: ${said}`);
      }
    }
  }
});

test('JSON Schema refuses every invalid frame but those that need a refinement', () => {
  const unseen = invalid.filter(
    ({ stage, json }) => stage === 'frame' && fits('provider-frame', JSON.parse(json)),
  );
  assert.deepEqual(
    unseen.map(({ name }) => name),
    [
      'chunks of no stated length',
      'two fields with one name',
      'a default out of bounds',
      'a script for a URL',
      'fields and a URL',
    ],
  );
});

test('the spec gives the code and the fields of every compact frame', () => {
  const rows = [...read('README.md').matchAll(/^\| (\d+) +\| (`.*)\|$/gm)];
  assert.deepEqual(
    rows.map(([, code, cells]) => [Number(code), ...cells.match(/\w+/g)]),
    COMPACT_LAYOUTS.map(({ code, kind, fields }) => [code, kind.split('.')[2], ...fields.slice(1)]),
  );
});

test('every kind of frame has a vector, and the spec names it and its fields', () => {
  const shown = new Set(valid.flatMap((vector) => decode(vector, 'json').map(({ kind }) => kind)));
  for (const schema of [...schemas.provider, ...schemas.host]) {
    const name = kindOf(schema).replace('client.capability.', '');
    const row = spec
      .split('\n')
      .find((line) => line.startsWith('|') && line.split('|')[1].includes(`\`${name}\``));
    assert.ok(shown.has(kindOf(schema)) && row, name);
    for (const field of Object.keys(schema.shape).filter((key) => key !== 'kind' && key !== 'invocationId')) {
      assert.match(row, new RegExp(`\`${field}\\??\``));
    }
  }
});

test('the exchanges shown in the spec are valid', () => {
  const lines = [...spec.matchAll(/^([<>]) (\{.*)$/gm)];
  assert.ok(lines.length > 10);
  for (const [, arrow, json] of lines) {
    assert.equal(parse(arrow === '>' ? 'provider' : 'host', decode({ json }, 'json')[0]).error, undefined);
  }
});

test('the spec gives the true default of each limit it lists', () => {
  const rows = [...spec.matchAll(/^\| `(\w+)` +\| (\d+) +\|/gm)];
  assert.ok(rows.length > 10);
  for (const [, name, value] of rows) assert.equal(Number(value), protocol.defaultLimits[name], name);
});

test('every rule that conform cites is stated once, in the section it points to', () => {
  assert.equal(placeOf.size, stated.length);
  for (const [id, rule] of Object.entries(rules)) assert.equal(placeOf.get(id), rule.spec, id);
});

test('every rule and file that the spec refers to exists', () => {
  const text = spec + read('conformance.md');
  const cited = [...text.matchAll(/\b(?!UTF)[A-Z]{2,}-\d+\b/g)].map(([id]) => id);
  const links = [...text.matchAll(/\]\(([^)#]+)/g)].map(([, target]) => target);
  assert.deepEqual(
    cited.filter((id) => !placeOf.has(id)),
    [],
  );
  assert.deepEqual(
    links.filter((target) => !existsSync(join('protocol', target))),
    [],
  );
});
