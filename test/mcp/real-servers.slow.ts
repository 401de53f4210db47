// Published MCP servers, each used by two sessions at once.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { skip } from '../chromium.js';
import { aborted, deferred, failureOf } from '../rig.js';
import { browser, everythingOver, newFolder, reference, site, twoSessions } from './real-rig.js';
import { allText } from './rig.js';

const accept = (values) => ({ action: 'accept', values });

/** A form handler that leaves its form open until `answer` is called or the form is withdrawn. */
function person() {
  const [shown, answered] = [deferred(), deferred()];
  const onInteraction = (form, { signal }) => {
    shown.resolve({ ...form, signal });
    return Promise.race([answered.promise, aborted(signal).then(() => ({ action: 'cancel' }))]);
  };
  /** Rejects if the call ends with no form. */
  const formOf = (call) =>
    Promise.race([shown.promise, call.then((text) => assert.fail(`No form was shown: ${text}`))]);
  return { onInteraction, formOf, answer: answered.resolve };
}

// Most of their time is the server's own sleep, so they overlap.
describe('server-everything', { concurrency: 3 }, () => {
  for (const transport of ['stdio', 'sse', 'streamableHttp']) {
    const start = (t) => twoSessions(t, (home) => everythingOver(t, home, transport));

    test(`over ${transport}, each session keeps its own state and gets its own forms`, async (t) => {
      const { a, b, close } = await start(t);
      const toggle = async (session) => (await session('toggle-simulated-logging')).split(/\W/)[0];
      assert.deepEqual(
        [await toggle(a), await toggle(b), await toggle(a)],
        ['Started', 'Started', 'Stopped'],
      );
      assert.deepEqual(await Promise.all([toggle(a), toggle(b)]), ['Started', 'Stopped']);

      const [ada, bob] = [person(), person()];
      const askedB = b('trigger-elicitation-request', {}, { onInteraction: bob.onInteraction });
      await bob.formOf(askedB);
      assert.equal(await toggle(a), 'Stopped', "A's state is there while B's call is open");
      const askedA = a('trigger-elicitation-request', {}, { onInteraction: ada.onInteraction });
      await ada.formOf(askedA);
      ada.answer(accept({ name: 'Ada' }));
      assert.match(await askedA, /Name: Ada/);
      bob.answer(accept({ name: 'Bob' }));
      assert.match(await askedB, /Name: Bob/);
      assert.deepEqual([await toggle(b), await toggle(a)], ['Started', 'Started']);
      assert.equal((await close()).length >= 2, transport === 'stdio');
    });

    test(`over ${transport}, a tool that requires tasks has progress, its form and cancel`, async (t) => {
      const { a, b, close } = await start(t);
      const [ada, bob, stop, progress] = [person(), person(), new AbortController(), []];
      const research = (session, topic, options) =>
        session('simulate-research-query', { topic, ambiguous: true }, options);
      const onProgress = ({ message }) => progress.push(message);
      const ofA = research(a, 'python', { onInteraction: ada.onInteraction, onProgress });
      const ofB = research(b, 'tides', { onInteraction: bob.onInteraction, signal: stop.signal });
      const [formA, formB] = await Promise.all([ada.formOf(ofA), bob.formOf(ofB)]);
      assert.match(formA.message, /"python"/);
      assert.match(formB.message, /"tides"/);

      stop.abort();
      const { code, reason } = await failureOf(ofB);
      assert.deepEqual([code, reason], ['outcome_unknown', 'cancelled']);
      assert.deepEqual([formA.signal.aborted, formB.signal.aborted], [false, true]);
      ada.answer(accept({ interpretation: 'snake' }));
      assert.match(await ofA, /Research Report: python \(snake\)/);
      assert.match(progress.join('\n'), /Gathering sources|Analyzing content/);
      assert.match(await b('echo', { message: 'still here' }), /still here/);
      await close();
    });
  }
});

describe('server-filesystem', () => {
  const rootsOf = async (session, cwd) =>
    (await session('list_allowed_directories', {}, { cwd })).split('\n').slice(1);

  test("with hostPathAccess, a session's one root is its cwd, from its first call on", async (t) => {
    const { host, a, b, close } = await twoSessions(t, (home) => reference(home, 'filesystem', [home]), {
      hostPathAccess: 'cwd',
    });
    const [ofA, ofB] = [newFolder(), newFolder()];
    const write = (session, cwd, content) =>
      session('write_file', { path: join(cwd, 'note'), content }, { cwd });
    await Promise.all([write(a, ofA, 'of A'), write(b, ofB, 'of B')]);
    assert.deepEqual(
      [ofA, ofB].map((cwd) => readFileSync(join(cwd, 'note'), 'utf8')),
      ['of A', 'of B'],
    );
    assert.deepEqual([await rootsOf(b, ofB), await rootsOf(a, ofA)], [[ofB], [ofA]]);
    assert.deepEqual(await Promise.all([rootsOf(a, ofA), rootsOf(b, ofB)]), [[ofA], [ofB]]);

    const across = await host.call(
      'read_text_file',
      { path: join(ofB, 'note') },
      { sessionId: 'a', cwd: ofA },
    );
    assert.match(allText(across), /Access denied/);
    assert.ok((await close()).length >= 2);
  });

  test('without it, both sessions have the folder on the command line, and not their cwd', async (t) => {
    const { host, home, a, b, close } = await twoSessions(t, (home) => reference(home, 'filesystem', [home]));
    const cwd = newFolder();
    assert.deepEqual(await Promise.all([rootsOf(a, cwd), rootsOf(b, newFolder())]), [[home], [home]]);
    const path = join(cwd, 'note');
    assert.match(
      allText(await host.call('write_file', { path, content: 'no' }, { sessionId: 'a', cwd })),
      /Access denied/,
    );
    assert.ok(!existsSync(path));
    writeFileSync(join(home, 'shared'), 'for both');
    const read = (session) => session('read_text_file', { path: join(home, 'shared') });
    assert.deepEqual(await Promise.all([read(a), read(b)]), ['for both', 'for both']);
    await close();
  });
});

describe('server-memory', () => {
  const start = (t, options?) =>
    twoSessions(
      t,
      (home) => reference(home, 'memory', [], { MEMORY_FILE_PATH: join(home, 'memory.jsonl') }),
      options,
    );
  const remember = (session, name) =>
    session('create_entities', { entities: [{ name, entityType: 'note', observations: [] }] });
  const recall = async (session) =>
    JSON.parse(await session('read_graph'))
      .entities.map(({ name }) => name)
      .sort();

  test('two sessions that write in turn have a process each, and one graph', async (t) => {
    const { a, b, close } = await start(t);
    await remember(a, 'first');
    await remember(b, 'second');
    await remember(a, 'third');
    const all = ['first', 'second', 'third'];
    assert.deepEqual(await Promise.all([recall(a), recall(b)]), [all, all]);
    assert.ok((await close()).length >= 2);
  });

  // It reads its file, changes it and writes it back with no lock, so writes that overlap undo each other.
  // Sessions take turns at one process, but the calls of one session do not, so each writes one at a time.
  test("with maxConnections: 1, two sessions that write at once lose none of each other's writes", async (t) => {
    const { a, b, close } = await start(t, { maxConnections: 1 });
    const names = Array.from({ length: 40 }, (_, at) => `note ${at}`).sort();
    const writeInTurn = async (session, own) => {
      for (const name of own) await remember(session, name);
    };
    await Promise.all([writeInTurn(a, names.slice(0, 20)), writeInTurn(b, names.slice(20))]);
    assert.deepEqual(await Promise.all([recall(a), recall(b)]), [names, names]);
    assert.equal((await close()).length, 1);
  });
});

test('a browser server: each session stays on its own page, and no browser is left', { skip }, async (t) => {
  const { origin, hold } = await site(t);
  const { a, b, close } = await twoSessions(t, browser);
  const go = (session, path) => session('browser_navigate', { url: origin + path });
  const evaluate = async (session, code) =>
    JSON.parse(/### Result\n(.*)/.exec(await session('browser_evaluate', { function: `() => ${code}` }))[1]);
  const whereIs = (session) => evaluate(session, "document.title + ' ' + document.cookie");

  await go(a, '/ada');
  await evaluate(a, "document.cookie = 'user=ada'");
  const slow = hold('/slow');
  const loading = go(b, '/slow');
  await Promise.race([slow.asked, loading]);
  assert.equal(await whereIs(a), '/ada user=ada');
  slow.release();
  await loading;
  await evaluate(b, "document.cookie = 'user=bob'");
  assert.deepEqual([await whereIs(b), await whereIs(a)], ['/slow user=bob', '/ada user=ada']);

  await Promise.all([go(a, '/left'), go(b, '/right')]);
  assert.deepEqual(await Promise.all([whereIs(b), whereIs(a)]), ['/right user=bob', '/left user=ada']);

  // One browser is idle when the host closes, and the other is in the middle of a call.
  const never = hold('/never');
  const cutShort = failureOf(go(a, '/never'));
  await Promise.race([never.asked, cutShort]);
  assert.match(await b('browser_snapshot'), /This is \/right/);
  const browsers = (await close()).filter(
    (command) => /--remote-debugging-pipe/.test(command) && !/--type=/.test(command),
  );
  assert.equal(browsers.length, 2);
  assert.equal((await cutShort).ran, 'maybe');
});
