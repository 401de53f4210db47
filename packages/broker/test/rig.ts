import assert from 'node:assert/strict';
import { InvocationBroker } from 'capbroker/broker';
import { ManualClock } from 'capbroker/testkit';

export const form = {
  message: 'Where?',
  fields: [{ kind: 'string', name: 'to', label: 'To', required: true }],
};
export const answer = { action: 'accept', values: { to: 'prod' } };
export const result = { content: [{ type: 'text', text: 'done' }] };
export const registration = { connectionId: 'c1', registrationId: 'r1' };
export const binding = (descriptor = {}, hostPathAccess = 'none') => ({
  offerId: 'o1',
  hostPathAccess,
  descriptor: { name: 'deploy', inputSchema: {}, ...descriptor },
});

/** Lets every pending promise reaction run. */
export const turn = () => new Promise((resolve) => setImmediate(resolve));

/** A broker whose writes, timers, forms and permission prompts all wait for the test. */
export function rig({ hold = [], ...options } = {}) {
  const clock = new ManualClock();
  const budget = { bufferedBytes: 0 };
  const [sent, writes, idle, logged] = [[], [], [], []];
  const nameOf = (frame) => frame.kind.replace('client.capability.', '');
  const send = (frame) => {
    sent.push(frame);
    if (!hold.includes(nameOf(frame))) return Promise.resolve();
    return new Promise((resolve, reject) => writes.push({ resolve, reject }));
  };
  const broker = new InvocationBroker({
    senderFor: () => ({ send }),
    onRegistrationIdle: (which) => idle.push(which),
    scheduleTimeout: clock.scheduleTimeout,
    logger: { error: (line) => logged.push(line) },
    budget,
    ...options,
  });
  let count = 0;

  function start({ prompted = false, ...extra } = {}) {
    const invocationId = `call-${++count}`;
    const controller = new AbortController();
    const call = {
      forms: [],
      prompts: [],
      outcome: undefined,
      cancel: () => controller.abort(),
      frames: () => sent.filter((frame) => frame.invocationId === invocationId),
      sent: () => call.frames().map(nameOf),
      say: (name, fields = {}, from = 'c1') =>
        broker.accept(from, { kind: `client.capability.${name}`, invocationId, ...fields }),
      ask: (interactionId = 'i1') => call.say('interaction_request', { interactionId, request: form }),
      chunk: (index, data = Uint8Array.of(index)) => call.say('result_chunk', { index, data }),
      async fails(code, ran, reason) {
        await turn();
        const { error } = call.outcome ?? {};
        assert.deepEqual([error?.code, error?.ran, error?.reason], [code, ran, reason]);
        return error;
      },
      async resolves(expected = result) {
        await turn();
        assert.deepEqual(call.outcome, { result: expected });
      },
      async waits() {
        await turn();
        assert.equal(call.outcome, undefined);
      },
    };
    const open = (list, { signal }) =>
      new Promise((resolve, reject) => list.push({ signal, resolve, reject }));
    broker
      .invoke({
        registration,
        invocationId,
        binding: binding(),
        args: {},
        timeoutMs: 1000,
        signal: controller.signal,
        requestInteraction: (_form, context) => open(call.forms, context),
        admit: prompted ? (context) => open(call.prompts, context) : undefined,
        ...extra,
      })
      .then(
        (result) => ({ result }),
        (error) => ({ error }),
      )
      .then((outcome) => {
        call.outcome = outcome;
      });
    return call;
  }
  function running(extra) {
    const call = start(extra);
    call.say('accepted');
    return call;
  }
  function asking(extra) {
    const call = running(extra);
    call.ask();
    return call;
  }
  const timers = () => clock.pending().map(({ purpose, dueAt }) => `${purpose} ${dueAt - clock.now()}`);
  return { broker, clock, budget, sent, writes, idle, logged, start, running, asking, timers };
}
