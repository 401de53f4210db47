import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { formatConformReport } from 'capbroker/testkit';
import { conformEdited, FIRST_TOOLS, needsPython } from './python.js';
import { having } from './tampered.js';

const skipped = (family, report) => having('skip', report).filter((id) => id.startsWith(family));
const WRITE = 'self._output.write(message + b"\\n")';
const writing = (expression) => ['link', WRITE, `self._output.write(${expression})`];
const inChunkTwo = (expression) => writing(`${expression} if frame.get("index") == 2 else message + b"\\n"`);
const SORTED_KEYS = ['wire', 'allow_nan=False', 'allow_nan=False, sort_keys=True'];
const LOGS_FRAMES = writing('b"sent " + message[:150] + b"\\n" + message + b"\\n"');
const FROM_ONE = ['results', 'index=index', 'index=index + 1'];
const NO_ESCAPING = [
  ['wire', 'prefix = "$" if _looks_like_bytes(value) else ""', 'prefix = ""'],
  ['wire', 'else {key[1:]: item}', 'else value'],
];
const unshortened = (kind) => [
  'link',
  'if len(message) > self',
  `if not frame["kind"].endswith("${kind}") and len(message) > self`,
];
const stopping = (condition) => [
  'provider',
  '        task.cancel()',
  `        if ${condition}: task.cancel()`,
];

/** Bugs that show with the tools of the first release: the rule, the bug, and the edits that plant it. */
const plain = [
  [
    'STREAM-1',
    'shares credit between streams',
    ['call', 'self._credit = 0\n        self._granted = asyncio.Event()', 'pass'],
    ['call', '    def progress', '    _credit = 0\n    _granted = asyncio.Event()\n\n    def progress'],
    ['call', 'self._credit += chunks', 'Call._credit += chunks'],
    ['call', 'self._credit -= 1', 'Call._credit -= 1'],
  ],
  ['STREAM-1', 'sets its credit in place of adding to it', ['call', '_credit += chunks', '_credit = chunks']],
  ['STREAM-1', 'takes any credit for one chunk', ['call', '_credit += chunks', '_credit += 1']],
  ['LIM-1', 'measures a message in characters', ['link', 'len(message) >', 'len(message.decode()) >']],
  ['LIM-1', 'leaves the frame out of its measure', ['link', 'len(message) >', 'len(message) - 10 >']],
  ['LIM-1', 'never shortens failed', unshortened('failed')],
  ['LIM-1', 'never shortens rejected', unshortened('rejected')],
  ['LIM-1', 'does not measure depth', ['wire', 'depth_left < 1', 'False']],
  [
    'CHUNK-3',
    'gives byteLength in characters',
    ['results', 'format="json", byteLength=len(data)', 'format="json", byteLength=len(data.decode())'],
  ],
  [
    'END-2',
    'goes on asking after cancel',
    [
      'provider',
      '    if not call.over:\n        call.over',
      '    if not call.over and call._answer is None:\n        call.over',
    ],
  ],
  [
    'MSG-2',
    'refuses 1.0 as an integer',
    ['tool', '(kind is int and value == int(value))', '(kind is int and type(value) is int)'],
  ],
  [
    'MSG-2',
    'ignores credit of 1.0',
    ['call', 'self._credit += chunks', 'self._credit += chunks if type(chunks) is int else 0'],
  ],
  ['MSG-2', 'takes null for a missing argument', ['tool', 'name not in args', 'args.get(name) is None']],
  [
    'MSG-2',
    'writes a key twice',
    writing('message.replace(b\'"content":\', b\'"content":0,"content":\') + b"\\n"'),
  ],
  ['MSG-2', 'writes NaN', writing('message.replace(b"1e+21", b"NaN") + b"\\n"')],
  ['MSG-2', 'writes half a surrogate pair', writing('message.replace(b"waiting", rb"\\ud83d") + b"\\n"')],
  [
    'MSG-3',
    'breaks base64 into lines',
    ['wire', 'b64encode(value).decode()', 'encodebytes(value).decode().strip()'],
  ],
  [
    'MSG-4',
    'sends null in progress',
    ['call', 'if value is not None}', 'if value is not None or kind == "progress"}'],
  ],
  ['CALL-2', 'rounds a fraction to an integer', ['tool', ' and value == int(value)', '']],
  ['CALL-2', 'takes a boolean for an integer', ['tool', 'in (int, float) and', 'in (int, float, bool) and']],
  ['CALL-2', 'needs args', ['provider', 'frame.get("args", {})', 'frame.get("args")']],
  ['CALL-1', 'cuts long ids', ['call', 'self.id = invocation_id', 'self.id = invocation_id[:64]']],
  [
    'CALL-8',
    'runs tools on a pool of 32',
    ['provider', 'async def _run(', 'POOL = asyncio.Semaphore(32)\n\n\nasync def _run('],
    [
      'provider',
      'admitted.wait()\n',
      'admitted.wait()\n    await POOL.acquire()\n    asyncio.current_task().add_done_callback(lambda _: POOL.release())\n',
    ],
  ],
  ['HS-4', 'ignores link.close', ['provider', '                    break\n', '']],
  ['TR-1', 'reads an empty line as a message', ['link', 'if line.strip():', 'if True:']],
  [
    'TR-1',
    'takes each read for whole lines',
    [
      'link',
      'for line in source:',
      'for line in (l for b in iter(source.read1, b"") for l in b.splitlines(True)):',
    ],
  ],
  ['TR-1', 'prints before a chunk, on its line', inChunkTwo('b"working... " + message + b"\\n"')],
  ['TR-1', 'tears the line of a chunk', inChunkTwo('message[:200] + b"log\\n" + message[200:] + b"\\n"')],
  ['TR-1', 'tears a line within its kind', inChunkTwo('message[:15] + b"log\\n" + message[15:] + b"\\n"')],
  [
    'TR-1',
    'tears a line before its kind',
    SORTED_KEYS,
    inChunkTwo('message[:200] + b"\\n" + message[200:] + b"\\n"'),
  ],
  ['TR-1', 'runs two frames together', inChunkTwo('message')],
  ['TR-3', 'turns to CBOR', inChunkTwo('b"\\xffCB1\\0\\0\\0\\1\\xa0\\n"')],
  ['CHUNK-2', 'logs its frames on stdout and numbers chunks from 1', LOGS_FRAMES, FROM_ONE],
];

/** Bugs that only a later tool brings out. */
const subtle = [
  ['MSG-3', 'has no escaping of $bytes', ...NO_ESCAPING],
  ['END-2', 'waits in silence for an answer after cancel', stopping('call._answer is None')],
  [
    'END-2',
    'waits in silence for credit after cancel',
    ['call', 'while self._credit == 0:', 'while self._credit == 0:\n            self.starved = True'],
    stopping('not hasattr(call, "starved")'),
  ],
  ['LIM-1', 'never shortens failed', unshortened('failed')],
  ['LIM-1', 'never shortens progress', unshortened('progress')],
  ['LIM-1', 'sends a form of any size', unshortened('interaction_request')],
  ['BEGUN-1', 'lists not_begun and never sends it', ['call', 'isinstance(error, NotBegun)', 'False']],
  [
    'BEGUN-2',
    'says not_begun of a tool that broke',
    ['../fixture', 'RuntimeError(message)', 'NotBegun(message)'],
  ],
  ['BEGUN-3', 'says not_begun amid a stream', ['call', 'not self._result_started', 'True']],
  ['BEGUN-4', 'says not_begun to any host', ['call', '"not_begun" in self.link.features', 'True']],
  [
    'SECRET-1',
    'drops the mark of a secret field',
    ['../fixture', '"secret": True', '"secret": False'],
    ['call', 'if has_secret and', 'if "secret" in str(request) and'],
  ],
  ['SECRET-2', 'asks any host for a secret', ['call', '"secrets" not in self.link.features', 'False']],
  [
    'REC-3',
    'says no of a tool that was cancelled',
    ['provider', '{"ran": "maybe"}  # It', '{"ran": "no"}  # It'],
  ],
  ['REC-4', 'forgets a call on cancel', ['provider', 'if kind == "release":', 'if call.admitted.is_set():']],
  ['LIM-1', 'overshoots by one byte', ['link', 'len(message) >', 'len(message) - 1 >']],
  [
    'STREAM-2',
    'waits for credit to fail',
    [
      'provider',
      '    except Exception as error:\n',
      '    except Exception as error:\n        if isinstance(outcome, AsyncGenerator): await call.spend_credit()\n',
    ],
  ],
];

describe('conform, on the Python example', { concurrency: 6, ...needsPython }, () => {
  const bugs = [
    ...plain.map((bug) => [...bug, FIRST_TOOLS]),
    ...subtle.map(([rule, what, ...edits]) => [rule, `has every tool and ${what}`, ...edits]),
  ];
  for (const [rule, what, ...edits] of bugs) {
    test(`a provider that ${what} fails ${rule} alone`, async () => {
      const report = await conformEdited(...edits);
      assert.deepEqual(having('fail', report), [rule], formatConformReport(report));
    });
  }

  test('with the tools of the first release it passes, and the report says what they leave out', async () => {
    const report = await conformEdited(FIRST_TOOLS);
    assert.deepEqual(having('fail', report), [], formatConformReport(report));
    assert.match(formatConformReport(report), /pass +MSG-3 .*\n +checked in part: .* swap_keys/);
  });

  test('without the feature not_begun it passes, and the rules of that are skipped', async () => {
    const report = await conformEdited(['provider', '["not_begun", ', '[']);
    assert.deepEqual(having('fail', report), [], formatConformReport(report));
    assert.deepEqual(skipped('BEGUN', report), ['BEGUN-1', 'BEGUN-2', 'BEGUN-3', 'BEGUN-4']);
  });

  test('without the feature reconcile it passes, and the rules of that are skipped', async () => {
    const report = await conformEdited(
      ['provider', ', "reconcile"]', ']'],
      ['call', '"reconciled"', '"failed"'],
    );
    assert.deepEqual(having('fail', report), [], formatConformReport(report));
    assert.equal(skipped('REC', report).length, 6);
  });

  test('logs on standard output break no rule, even when they quote frames', async () => {
    const report = await conformEdited(LOGS_FRAMES, SORTED_KEYS);
    assert.deepEqual(having('fail', report), [], formatConformReport(report));
  });

  test('a provider that starts only once passes, with HS-4 skipped', async () => {
    const report = await conformEdited(['../fixture', '    serve(', '    open("lock", "x")\n    serve(']);
    assert.deepEqual(having('fail', report), []);
    assert.match(formatConformReport(report), /skip +HS-4 .*\n.*a second time/);
  });
});
