import type { App } from './app.js';
import type { AppCall } from './call.js';
import { TOOL_NAMES } from './tools.js';

const CALL_TIMERS = new Set(['execution', 'interaction', 'permission', 'deadline']);
const reviewed = new WeakSet<AppCall>();

function checkListing(app: App): void {
  const { host, routes } = app;
  const processes = Object.values(app.processes);
  for (const process of processes) if (process.isCalm) process.check();
  if (!processes.every(({ isCalm }) => isCalm)) return;
  const running = processes.filter(({ isRunning }) => isRunning);
  for (const sessionId of [undefined, 's1']) {
    const names = new Set(running.map(({ name }) => name).filter((name) => sessionId || name !== 'own'));
    const due = [...names].flatMap((name) => TOOL_NAMES.map((tool) => `${name}/${tool}`));
    const listed = host.tools({ sessionId }).map(({ provider, name }) => `${provider}/${name}`);
    app.expect('registrations', 'the list of tools', listed.sort().join(), due.sort().join());
  }
  for (const { provider, description } of host.tools({ sessionId: 's1' })) {
    if (!running.some(({ name, edition }) => name === provider && edition === description))
      app.flag('registrations', `${provider} is listed with its ${description}, which it has replaced`);
  }
  if (app.unfinished.length > 0) return;
  app.expect(
    'registrations',
    'who was announced',
    app.announced.toSorted(),
    running.map(({ slot }) => slot).sort(),
  );
  if (routes.pinned?.isReleased === false) return;
  for (const { slot, registrations } of running)
    app.expect('registrations', `how many registrations ${slot} must keep`, registrations.size, 1);
}

/** Checks every invariant. `isDelivered` says that all has arrived that is not held. */
export function check(app: App, isDelivered: boolean): void {
  const { unfinished, host, clock, limits } = app;
  app.books.check();
  app.waiters.check();
  for (const call of app.calls.values()) {
    call.check(isDelivered && call.slots.every((slot) => app.processes[slot].isCalm));
    if (!call.outcome || reviewed.has(call)) continue;
    reviewed.add(call);
    call.checkResult();
    app.events.checkEnded(call);
    app.books.checkEntry(call);
  }
  const timers = clock.pending();
  const ofCalls = timers
    .filter(({ purpose }) => CALL_TIMERS.has(purpose))
    .map(({ purpose, ms }) => `${purpose} ${ms}`);
  app.expect(
    'timer',
    'the list of timers',
    ofCalls.sort().join(),
    unfinished
      .flatMap((call) => call.timers)
      .sort()
      .join(),
  );
  const stats = host.stats();
  app.expect('true-account', 'the count of calls', stats.invocations, unfinished.length);
  app.expect(
    'forms',
    'the count of prompts',
    stats.interactions,
    unfinished.filter((call) => call.openPrompt).length,
  );
  app.expect('nothing-left', 'the count of timers', stats.timers, timers.length);
  for (const slot of Object.keys(app.processes)) {
    const carried = unfinished.filter(
      ({ slots, run, isWaiting }) => `${slots}` === slot && !isWaiting && !run?.source?.isSpent,
    );
    if (carried.filter(({ isDoomed }) => !isDoomed).length > limits.maxCallsPerConnection)
      app.flag('data', `${slot} has more calls than maxCallsPerConnection`);
  }
  if (!isDelivered) return;
  app.expect('true-account', 'what failed and was not logged', app.owedLogs, []);
  if (!app.isClosing || unfinished.length > 0) checkListing(app);
  if (app.isClosing && app.isClosed !== (unfinished.length === 0))
    app.flag(
      'calls-end',
      `host.close() ${app.isClosed ? 'resolved before the calls ended' : 'does not resolve'}`,
    );
}
