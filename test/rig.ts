import assert from 'node:assert/strict';
import { connectProvider, createHost } from 'capbroker';
import { ManualClock } from 'capbroker/testkit';
import { systemClock } from '#protocol';

export const IDLE = { connections: 0, invocations: 0, interactions: 0, timers: 0, bufferedBytes: 0 };

/** The other timers belong to the link, which runs over a real socket and so needs real time. */
const CALL_TIMERS = new Set(['execution', 'interaction', 'permission', 'deadline', 'withdrawal', 'drain']);

/**
 * A host on a loopback port, with one provider named `p`. `clock` holds the host's call-level timers, and
 * `connect` joins another provider. When the test ends all are closed, and the host must hold nothing.
 */
export async function rig(t, { tools = [], provider: providerOptions = {}, ...hostOptions } = {}) {
  const clock = new ManualClock();
  const providers = [];
  let ended = false;
  const host = createHost({
    now: clock.now,
    scheduleTimeout: (callback, ms, info) =>
      (CALL_TIMERS.has(info.purpose) && !ended ? clock : systemClock).scheduleTimeout(callback, ms, info),
    ...hostOptions,
  });
  t.after(async () => {
    // A test that failed halfway may have left a wait that only the manual clock can end.
    ended = true;
    for (const purpose of ['withdrawal', 'drain']) while (clock.pending(purpose)[0]) clock.fire(purpose);
    await Promise.all([host.close(), ...providers.map((provider) => provider.close())]);
    assert.deepEqual(host.stats(), IDLE);
  });
  const { url, token } = await host.listen({ port: 0 });
  const connect = async (options = {}) => {
    const provider = await connectProvider({ url, token, name: 'p', ...options });
    providers.push(provider);
    return provider;
  };
  const provider = await connect({ tools, ...providerOptions });
  return { host, provider, url, token, clock, connect };
}

export function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}

/** The next event of this name for which `matches` is true. */
export function nextEvent(host, name, matches = (_event) => true) {
  return new Promise((resolve) => {
    const stop = host.on(name, (event) => {
      if (!matches(event)) return;
      stop();
      resolve(event);
    });
  });
}

/** Resolves once the signal has aborted. */
export function aborted(signal) {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener('abort', () => resolve(), { once: true });
  });
}

/** The error that a promise rejects with. It is watched from now on, so it can be awaited later. */
export function failureOf(promise) {
  return promise.then(
    (value) => assert.fail(`Expected a failure, got ${JSON.stringify(value)}`),
    (error) => error,
  );
}

/** The text of a result's first block. */
export const textOf = (result) => result.content[0].text;
