// The page's time, as its guards against slips see it. page.clock would also stop the drawing, and not an event's time.
import { SETTLE_MS } from '../../packages/ui/src/web/slips.js';

const STOP_TIME = `{
  const real = { setTimeout, clearTimeout };
  const timeStamp = Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp');
  const held = new Map();
  let now = performance.now();
  Object.defineProperty(Event.prototype, 'timeStamp', { get: () => now });
  globalThis.setTimeout = (run, ms, ...args) => {
    if (ms !== ${SETTLE_MS}) return real.setTimeout.call(globalThis, run, ms, ...args);
    const id = real.setTimeout.call(globalThis, () => {});
    held.set(id, { run, due: now + ms });
    return id;
  };
  globalThis.clearTimeout = (id) => held.delete(id) || real.clearTimeout.call(globalThis, id);
  globalThis.moment = {
    pass(ms) {
      now += ms;
      for (const [id, { run, due }] of held) if (due <= now && held.delete(id)) run();
    },
    end() {
      Object.assign(globalThis, real);
      Object.defineProperty(Event.prototype, 'timeStamp', timeStamp);
      this.pass(Infinity);
    },
  };
} 0`;

/**
 * However long `act` takes, the guards see only the time that it lets `pass`. A button that is held meanwhile stays
 * so until `act` ends, so `act` must use `page.mouse` and `page.keyboard`, which do not wait for it.
 */
export async function inOneMoment(page, act) {
  await page.evaluate(STOP_TIME);
  try {
    await act((ms) => page.evaluate(`moment.pass(${ms})`));
  } finally {
    await page.evaluate('moment.end()');
  }
}
