import assert from 'node:assert/strict';
import { EventEmitter, on, once } from 'node:events';
import { test } from 'node:test';
import { connectProvider, createHost } from 'capbroker';
import { answerPrompts } from 'capbroker/client';
import { portPrompts } from 'capbroker/ui';
import { failureOf, IDLE, nextEvent } from '../rig.js';
import { accept, TARGET_FORM } from '../sessions/rig.js';
import { asMessagePortMain } from '../transports/fixtures/electron-port.js';

const SHAPES = {
  Node: (port) => port,
  Electron: asMessagePortMain,
  browser: (port) => ({
    postMessage: (message) => port.postMessage(message),
    addEventListener: (name, listener) => name === 'message' && port.addEventListener(name, listener),
    start: () => port.start(),
    close: () => port.close(),
  }),
};

async function app(t, shape = SHAPES.Node) {
  const prompts = portPrompts();
  const { onInteraction, onPermission } = prompts;
  const host = createHost({ onInteraction, onPermission, rules: [{ tool: 'guarded', decision: 'ask' }] });
  const tools = [
    { name: 'ask', run: (_args, ctx) => ctx.ask(TARGET_FORM) },
    { name: 'guarded', description: 'Needs a yes', run: () => 'ran' },
  ];
  await connectProvider({ host, name: 'p', tools });
  t.after(async () => {
    await host.close();
    assert.deepEqual(host.stats(), IDLE);
  });
  /** `next` gives what the window is shown. As a real handler does, it settles when it is withdrawn. */
  const openWindow = (handlers) => {
    const { port1, port2 } = new MessageChannel();
    const screen = new EventEmitter();
    const shown = on(screen, 'shown');
    const show = (request, context) =>
      new Promise((reply, fail) => {
        const closed = once(context.signal, 'abort');
        closed.then(() => reply({ action: 'cancel', decision: 'deny' }));
        screen.emit('shown', { request, ...context, reply, fail, closed });
      });
    const detach = prompts.attach(shape(port1));
    const close = answerPrompts(shape(port2), handlers ?? { onInteraction: show, onPermission: show });
    t.after(close);
    return { next: async () => (await shown.next()).value[0], close, detach, port: port2 };
  };
  return { host, prompts, openWindow };
}

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`${name} ports: a form waits for a window, shows in all, and closes in all at the first valid answer`, async (t) => {
    const { host, openWindow } = await app(t, shape);
    const call = host.call('ask', {}, { sessionId: 's' });
    const { interactionId } = await nextEvent(host, 'interaction_request');
    const [one, two] = [openWindow(), openWindow()];
    const [first, second] = await Promise.all([one.next(), two.next()]);
    assert.deepEqual(
      [first.request.message, first.request.requester.provider, first.interactionId, first.sessionId],
      ['Where?', 'p', interactionId, 's'],
    );
    first.reply({ action: 'accept', values: {} });
    const again = await one.next();
    assert.deepEqual([again.problem, second.signal.aborted], ['target: is required', false]);
    again.reply(accept('here'));
    assert.deepEqual((await call).structuredContent, accept('here'));
    await second.closed;
  });

  test(`${name} ports: a window that goes answers nothing, and its request is in the next`, async (t) => {
    const { host, openWindow } = await app(t, shape);
    const call = host.call('guarded', { data: new Uint8Array([1]) });
    for (const leave of ['close', 'detach']) {
      const window = openWindow();
      const { closed } = await window.next();
      window[leave]();
      await closed;
    }
    const { request, reply } = await openWindow().next();
    assert.deepEqual(
      [request.args, request.definition.description],
      [{ data: new Uint8Array([1]) }, 'Needs a yes'],
    );
    reply({ decision: 'allow', scope: 'always', approver: 'me' });
    await call;
    assert.deepEqual([host.grants()[0].approver, host.audit().length], ['me', 1]);
  });
}

test('a call that ends takes its request from every window, and a late answer changes nothing', async (t) => {
  const { host, openWindow } = await app(t);
  const [window, abort] = [openWindow(), new AbortController()];
  const failure = failureOf(host.call('guarded', {}, { signal: abort.signal }));
  const { closed } = await window.next();
  abort.abort();
  await closed;
  assert.equal((await failure).code, 'cancelled');

  const call = failureOf(host.call('guarded'));
  const { reply } = await window.next();
  window.port.postMessage({ type: 'answer', id: 1, answer: { decision: 'allow' } });
  for (const junk of ['allow', 7, { type: 'answer' }, new Uint8Array(2)]) window.port.postMessage(junk);
  reply({ decision: 'deny' });
  assert.equal((await call).code, 'denied');
});

test('what is not a permission is asked again, even if a port cannot carry it', async (t) => {
  const { host, openWindow } = await app(t);
  const answers = [
    true,
    { decision: 'yes' },
    { decision: 'allow', scope: 'ever' },
    { decision: 'allow', by() {} },
  ];
  openWindow({ onPermission: () => answers.shift() ?? { decision: 'deny' } });
  assert.equal((await failureOf(host.call('guarded'))).code, 'denied');
  assert.deepEqual([answers, host.audit()[0].by], [[], 'person']);
});

test('a handler that throws fails the call only when no window can show the form', async (t) => {
  const { host, openWindow } = await app(t);
  const [one, two] = [openWindow(), openWindow()];
  const call = host.call('ask');
  (await one.next()).fail(new Error('no canvas'));
  (await two.next()).reply(accept('there'));
  assert.deepEqual((await call).structuredContent, accept('there'));

  const failure = failureOf(host.call('ask'));
  for (const window of [one, two]) (await window.next()).fail(new Error('no canvas'));
  assert.equal((await failure).code, 'interaction_failed');
  assert.match((await failure).message, /no canvas/);

  const left = failureOf(host.call('ask'));
  (await one.next()).fail(new Error('no canvas'));
  await two.next();
  two.close();
  assert.equal((await left).code, 'interaction_failed');
});

test('a mistake in wiring is named', () => {
  assert.throws(() => portPrompts().attach({}), /not a MessagePort/);
  assert.throws(() => answerPrompts({}, {}), /needs onInteraction or onPermission/);
});

test("an answer in a framework's proxy arrives, and one that cannot be sent is told why", async (t) => {
  const { host, openWindow } = await app(t);
  const [window, call] = [openWindow(), host.call('ask')];
  (await window.next()).reply(accept(() => {}));
  const again = await window.next();
  assert.match(again.problem, /values\.target is a function/);
  again.reply(new Proxy({ action: 'accept', values: new Proxy({ target: 'here' }, {}) }, {}));
  assert.deepEqual((await call).structuredContent, accept('here'));
});

test('a window with no handler for a request neither fails it nor keeps it waiting', async (t) => {
  const { host, openWindow } = await app(t);
  openWindow({ onInteraction: () => accept('here') });
  const failure = failureOf(host.call('guarded'));
  await nextEvent(host, 'permission_request');
  await host.call('ask');
  (await openWindow().next()).fail(new Error('no canvas'));
  assert.match((await failure).message, /no canvas/);
});
