import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connectProvider, createHost } from 'capbroker';
import { ServerClient, SessionClient } from 'capbroker/client';
import { serveSessions } from 'capbroker/session';
import { ManualClock } from 'capbroker/testkit';
import { systemClock } from '#protocol';
import { aborted, IDLE } from '../rig.js';

const HOST_TIMERS = new Set(['execution', 'interaction', 'permission', 'deadline']);
const SERVER_TIMERS = new Set(['heartbeat', 'slow_consumer', 'withdrawal']);

export const TARGET_FORM = {
  message: 'Where?',
  fields: [{ kind: 'string', name: 'target', label: 'Target', required: true }],
};
export const accept = (target) => ({ action: 'accept', values: { target } });

/** A folder that goes when the process does, and so outlives any server that a test closes late. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'capbroker-sessions-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `echo` returns its arguments, `ask` the answer to TARGET_FORM, and `hang` runs until it is cancelled. */
function standardTools(runs) {
  const tool = (name, run) => ({
    name,
    description: `The ${name} tool`,
    run(args, ctx) {
      runs.push(name);
      return run(args, ctx);
    },
  });
  return [
    tool('echo', (args) => args),
    tool('ask', (_args, ctx) => ctx.ask(TARGET_FORM)),
    tool('hang', (_args, ctx) => {
      ctx.progress({ message: 'hanging' });
      return aborted(ctx.signal);
    }),
  ];
}

/**
 * A host, a provider `p` with the standard tools and `tools`, a session server, and `client`, attached to
 * session `s`. `host` holds options for the host, and the rest are the server's. `runs` names each run of a
 * standard tool. `clock` holds the timers of calls, keep-alives, slow readers and stopping turns. When the
 * test ends all is closed, no timer may be left, and no error may be left in `errors`, the log.
 */
export async function sessionRig(t, { tools = [], host: hostOptions = {}, ...serveOptions } = {}) {
  const clock = new ManualClock();
  const [runs, errors, timers] = [[], [], new Set()];
  const logger = { debug() {}, info() {}, warn() {}, error: (line) => errors.push(line) };
  const scheduler = (manual) => (callback, ms, info) => {
    const timer = { ...info, ms };
    const fire = () => timers.delete(timer) && callback();
    const cancel = (manual.has(info.purpose) ? clock : systemClock).scheduleTimeout(fire, ms, info);
    timers.add(timer);
    return () => timers.delete(timer) && cancel();
  };
  const host = createHost({ scheduleTimeout: scheduler(HOST_TIMERS), logger, ...hostOptions });
  const provider = await connectProvider({ host, name: 'p', tools: [...standardTools(runs), ...tools] });
  const servers = [];
  t.after(async () => {
    // A test that failed halfway may have left a wait that only the manual clock can end.
    const nudge = setInterval(() => clock.pending('withdrawal')[0] && clock.fire('withdrawal'), 50);
    await Promise.all(servers.map((server) => server.close()));
    await Promise.all([host.close(), provider.close()]);
    clearInterval(nudge);
    assert.deepEqual([host.stats(), [...timers], errors], [IDLE, [], []]);
  });

  /** Starts a server on this host, once the one before has been closed. */
  const serve = async (options = {}) => {
    const scheduleTimeout = scheduler(SERVER_TIMERS);
    const server = await serveSessions({ host, scheduleTimeout, logger, ...serveOptions, ...options });
    servers.push(server);
    const { url, token } = server;
    const attach = (more = {}) => SessionClient.createOrAttach({ url, token, id: 's', ...more });
    /** A bare request. A body that is not text is sent as JSON. */
    const request = async (method, path, body, headers = {}) => {
      const response = await fetch(new URL(path, url), {
        method,
        body: typeof body === 'object' ? JSON.stringify(body) : body,
        headers: { authorization: `Bearer ${token}`, ...headers },
      });
      const text = await response.text();
      return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
    };
    const overview = new ServerClient({ url, token });
    return { server, url, token, attach, request, overview, client: await attach() };
  };
  return { host, provider, clock, runs, errors, serve, ...(await serve()) };
}

/** The session's events up to and including the first match, which is a type or a predicate. */
export async function eventsUntil(client, match, lastEventId = 0) {
  const seen = [];
  for await (const event of client.events({ lastEventId, signal: AbortSignal.timeout(20_000) })) {
    seen.push(event);
    if (typeof match === 'string' ? event.type === match : match(event)) return seen;
  }
  assert.fail(`No ${match} came, only: ${typesOf(seen).join(', ')}`);
}

/** The session's first event that matches, whether it has happened or is still to come. */
export const eventOf = async (client, match, lastEventId = 0) =>
  (await eventsUntil(client, match, lastEventId)).at(-1);

export const typesOf = (events) => events.map(({ type }) => type);

/** Starts a call and waits until it has put a form or a permission request, whose event it gives. */
export async function raise(client, tool = 'ask', args = {}) {
  const { lastEventId } = await client.snapshot();
  const { callId } = await client.call(tool, args);
  return eventOf(client, (event) => event.callId === callId && event.type.endsWith('_request'), lastEventId);
}

export const outcomeOf = (client, { callId }) => client.getCall(callId, { wait: true });
