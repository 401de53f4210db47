import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix, win32 } from 'node:path';
import { test } from 'node:test';
import { realDisk } from '../../packages/host/src/conditions/disk.js';
import { Unclear } from '../../packages/host/src/conditions/spelling.js';
import { within } from '../../packages/host/src/conditions/within.js';

const UNCLEAR = 'unclear';

function check(disk, usual, cases) {
  for (const [path, expected, folder = usual] of cases) {
    let answer;
    try {
      answer = within(path, folder, disk);
    } catch (error) {
      if (!(error instanceof Unclear)) throw error;
      answer = UNCLEAR;
    }
    assert.equal(answer, expected, `${JSON.stringify(path)} in ${folder}`);
  }
}

test('within follows the real disk, and is unclear wherever two readings differ', (t) => {
  const root = mkdtempSync(join(tmpdir(), 'within-'));
  t.after(() => rmSync(root, { recursive: true }));
  for (const folder of ['in/deep/er', 'in-too', 'out/sub'])
    mkdirSync(join(root, folder), { recursive: true });
  for (const [link, target] of Object.entries({
    'in/away': '../out/sub',
    'in/dangling': `${root}/out/new`,
    'in/near': 'deep/er',
    'in/loop': 'loop',
    'in/caf\u00e9': '../out',
    'in/\u212a': '../out',
    'in/bytes': Buffer.from([0xff]),
    'out/back': '../in/deep',
    alias: 'in',
  }))
    symlinkSync(target, join(root, link));
  const below = ([path, expected, folder = 'in']) => [`${root}/${path}`, expected, `${root}/${folder}`];
  check(
    realDisk,
    undefined,
    [
      ['in', true],
      ['in/', true, 'in/'],
      ['in//./new/file', true],
      ['in/deep/../file', true],
      ['out/../in/file', true],
      ['in/near/file', true],
      ['in/..file', true],
      ["in/it's 100%25 ", true],
      ['out/back/file', true],
      ['alias/file', true],
      ['in/file', true, 'alias'],
      ['alias', true, 'alias'],
      ['new/file', true, 'new'],
      ['in-too/file', false],
      ['', false],
      ['in/..', false],
      ['in/../out/file', false],
      ['in/new/../../out', false],
      ['in/away/file', false],
      ['in/away/new/er/file', false],
      ['in/new/../away/file', false],
      ['in/dangling/file', false],
      ['alias/away/file', false, 'alias'],
      ['in/dangling', UNCLEAR],
      ['in/away', UNCLEAR],
      ['out/back', UNCLEAR],
      ['in/away/../file', UNCLEAR],
      ['in/near/../../file', UNCLEAR],
      ['in/loop/file', UNCLEAR],
      ['in/file', UNCLEAR, 'in/loop'],
      ['in/cafe\u0301/file', UNCLEAR],
      ['in/K/file', UNCLEAR],
      ['in/bytes/file', UNCLEAR],
      ['in/.. ', UNCLEAR],
      ['in/.."', UNCLEAR],
      ['in/dangling ', UNCLEAR],
      ['in/..\\out', UNCLEAR],
      ['in/%2e%2e/out', UNCLEAR],
      ['IN/file', UNCLEAR],
      ['in/file\0', UNCLEAR],
      ['in/\ud800', UNCLEAR],
      [`in/${'a/'.repeat(3000)}`, UNCLEAR],
    ].map(below),
  );
  const odd = [
    'file',
    './file',
    '',
    '~/file',
    `"${root}/in"`,
    ` ${root}/in`,
    'C:\\in',
    1,
    null,
    [`${root}/in`],
  ];
  check(realDisk, `${root}/in`, [
    ...odd.map((path) => [path, UNCLEAR]),
    [`/proc/self/root${root}/in/file`, UNCLEAR],
    [`${root}/in`, true, '/'],
    [`${root}/in`, UNCLEAR, 'in'],
  ]);
  check({ ...realDisk, home: () => root }, '~/in', [
    [`${root}/in/file`, true],
    [`${root}/out`, false],
    [`${root}/out`, true, '~'],
  ]);
});

/** A disk that ignores case. An entry is a path, or a path and what is found there. */
function diskOf(flavour, home, entries) {
  const found = new Map(
    entries
      .map((entry) => [entry].flat())
      .map(([path, what]) => [path.toLowerCase(), what ?? { real: path }]),
  );
  return {
    flavour,
    home: () => home,
    look(path) {
      assert.doesNotMatch(path, /^[\\/]{2}/, 'the network was touched');
      return found.get(path.toLowerCase());
    },
    list: () => [],
  };
}

test("within knows Windows's spellings, and never looks at a share", () => {
  const disk = diskOf(win32, 'C:\\Work', [
    'C:\\',
    'C:\\Work',
    'C:\\Work\\Scratch Pad',
    'C:\\Other',
    ['C:\\Work\\SCRATC~1', { real: 'C:\\Work\\Scratch Pad' }],
    ['S:\\', { real: 'C:\\Work\\Scratch Pad' }],
    ['Z:\\', { real: '\\\\server\\share\\' }],
    ['C:\\Work\\Scratch Pad\\junction', { link: '\\\\?\\C:\\Other\\' }],
    ['C:\\Work\\Scratch Pad\\share', { link: '\\\\server\\share' }],
  ]);
  const pad = 'C:\\Work\\Scratch Pad';
  check(disk, pad, [
    [`${pad}\\a.txt`, true],
    ['c:/work/SCRATCH PAD/new\\a.txt', true],
    [`\\\\?\\${pad}\\a.txt`, true],
    [`${pad}\\a.txt`, true, '\\\\?\\c:\\work\\scratch pad\\'],
    [`${pad}\\a.txt`, true, '~\\Scratch Pad'],
    ['C:\\Work\\scratc~1\\a.txt', true],
    ['S:\\a.txt', true],
    ['C:\\new\\a.txt', true, 'C:\\NEW'],
    [`${pad}\\console.txt`, true],
    [`${pad}2\\a.txt`, false],
    [`${pad}/..\\a.txt`, false],
    ['D:\\Work\\Scratch Pad\\a.txt', false],
    [`${pad}\\JUNCTION\\a.txt`, false],
    ...[
      'C:a.txt',
      'C:',
      '\\Work\\Scratch Pad\\a.txt',
      '/c/Work/Scratch Pad/a.txt',
      `${pad}.\\a.txt`,
      `${pad} \\a.txt`,
      `${pad}\\.. \\a.txt`,
      `${pad}\\...\\a.txt`,
      `${pad}\\a.txt:stream`,
      `${pad}::$INDEX_ALLOCATION\\a.txt`,
      `${pad}\\NUL`,
      `${pad}\\com1.txt`,
      `${pad}\\CON .txt`,
      `${pad}\\*`,
      `${pad}\\junction\\..\\a.txt`,
      `${pad}\\share\\a.txt`,
      'Z:\\a.txt',
      '\\\\localhost\\C$\\Work\\Scratch Pad\\a.txt',
      '//server/share/a.txt',
      '\\\\?\\UNC\\server\\share\\a.txt',
      `\\\\.\\${pad}\\a.txt`,
      `\\??\\${pad}\\a.txt`,
    ].map((path) => [path, UNCLEAR]),
    [`${pad}\\a.txt`, UNCLEAR, '\\\\server\\share'],
  ]);
});

test('on a disk that ignores case, a folder is the same in any case', () => {
  check(diskOf(posix, '/', ['/', '/Notes']), '/notes', [
    ['/NOTES/a', true],
    ['/NEW/a', UNCLEAR, '/new'],
  ]);
});
