import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync, cpSync, mkdtempSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { connectProvider, createHost } from 'capbroker';
import { openSessions } from 'capbroker/session';
import { ManualClock } from 'capbroker/testkit';
import { systemClock } from '#protocol';
import { aborted, deferred, IDLE } from '../rig.js';
import { scratchFolder, TARGET_FORM } from '../sessions/rig.js';

const scratch = scratchFolder();
const newStore = () => join(mkdtempSync(join(scratch, 'life-')), 'sessions.db');

const MANUAL = new Set(['execution', 'interaction', 'permission', 'deadline', 'reattach']);

/** Real time for links, and `clock` for the waits that a test ends itself. */
const timersOf = (clock) => ({
  now: clock.now,
  scheduleTimeout: (callback, ms, info) =>
    (MANUAL.has(info.purpose) ? clock : systemClock).scheduleTimeout(callback, ms, info),
});

/** A relay with a fixed address, through which a provider finds whichever host is up. */
async function relayFor(t) {
  const sockets = new Set();
  const relay = { port: undefined, isDeaf: false, cut: () => [...sockets].map((socket) => socket.destroy()) };
  const server = createServer((near) => {
    if (!relay.port) return near.destroy();
    const far = connect(relay.port, '127.0.0.1');
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay());
      socket.on('error', () => {}).on('close', () => [near, far].map((one) => sockets.delete(one.destroy())));
    }
    near.pipe(far);
    far.on('data', (data) => relay.isDeaf || near.write(data));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close() && relay.cut());
  return Object.assign(relay, { url: `ws://127.0.0.1:${server.address().port}` });
}

/**
 * One provider, `p`, and a host that has lives. `work` finishes when the test resolves `finish`, `ask` returns the
 * answers to as many forms as it is told, and `echo` its arguments. `runs` names each run.
 */
export async function durableRig(t, { tools: more = [], provider: providerOptions, ...hostOptions } = {}) {
  const [clock, providerClock] = [new ManualClock(), new ManualClock()];
  const [runs, errors, lives, finish] = [[], [], [], deferred()];
  const began = deferred();
  const tool = (name, run) => ({
    name,
    run(args, ctx) {
      runs.push(name);
      began.resolve(ctx);
      return run(args, ctx);
    },
  });
  const tools = [
    tool('echo', (args) => args),
    tool('work', ({ obeys }, { signal }) =>
      Promise.race([
        finish.promise,
        ...(obeys ? [aborted(signal).then(() => Promise.reject(signal.reason))] : []),
      ]),
    ),
    tool('ask', async ({ times = 1, form = TARGET_FORM }, ctx) => {
      const answers = [];
      while (answers.length < times) answers.push(await ctx.ask(form));
      return { answers };
    }),
    ...more,
  ];
  const relay = await relayFor(t);
  const logger = { error: (line) => errors.push(line) };
  let store = newStore();
  const providers = [];
  const rig = { clock, providerClock, runs, finish, began: began.promise, relay, tools, store: () => store };

  /** Lets providers through to the host of this life. */
  rig.letIn = () => {
    Object.assign(relay, { port: Number(new URL(rig.listening.url).port), isDeaf: false });
  };
  rig.open = async (options) => {
    rig.sessions = await openSessions({
      host: rig.host,
      store,
      durable: true,
      logger,
      now: clock.now,
      ...options,
    });
    rig.client = await rig.sessions.session('s');
  };
  /** Begins a life. With `away`, the provider cannot reach it until `letIn`. */
  rig.start = async ({ away, sessions, ...options } = {}) => {
    rig.host = createHost({ ...timersOf(clock), logger, ...hostOptions, ...options });
    lives.push(rig.host);
    rig.listening = await rig.host.listen({
      authenticate: ({ token }) => token === 'own' || token === 'other',
    });
    if (sessions !== false) await rig.open(sessions);
    if (!away) rig.letIn();
  };
  /** The store is left as it is on disk at this moment, and the provider hears no more. If `torn`, its log ends in doubt. */
  rig.crash = async ({ torn } = {}) => {
    const copy = newStore();
    cpSync(dirname(store), dirname(copy), { recursive: true });
    store = copy;
    if (torn) appendFileSync(`${store}-wal`, Buffer.alloc(10));
    relay.port = undefined;
    relay.cut();
    await rig.host.close();
  };
  rig.stop = async () => {
    relay.port = undefined;
    await rig.host.close();
  };
  rig.connect = async (options) => {
    const base = { url: relay.url, token: 'own', name: 'p', tools, ...timersOf(providerClock) };
    providers.push(await connectProvider({ ...base, ...options }));
    return providers.at(-1);
  };
  t.after(async () => {
    finish.resolve();
    await Promise.all(providers.map((provider) => provider.close()));
    await Promise.all(lives.map((host) => host.close()));
    assert.deepEqual(
      [lives.map((host) => host.stats()), errors, providerClock.pending()],
      [lives.map(() => IDLE), [], []],
    );
  });
  await rig.start();
  rig.provider = await rig.connect(providerOptions);
  return rig;
}

export async function until(holds) {
  while (!(await holds())) await new Promise(setImmediate);
}
