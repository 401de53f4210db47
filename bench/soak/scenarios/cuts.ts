import { measureMemory } from '../memory.js';
import { PAYMENT_FAULT_BYTES, PAYMENT_LIMITS, Payments } from '../payments.js';
import type { Scenario } from '../scenario.js';
import { checkHeap, setStage } from '../stage.js';

/** While both processes live, no fault of the network shows in any call. */
export const cuts: Scenario = {
  name: 'cuts',
  async run(run) {
    const stage = await setStage(run, PAYMENT_LIMITS, PAYMENT_FAULT_BYTES);
    const payments = new Payments(stage.host, run.size);
    await payments.makeUpTo(0.2);
    const warm = { host: measureMemory(), provider: await stage.provider.memory() };
    await payments.makeUpTo(1);
    checkHeap(run, 'host', warm.host, measureMemory());
    checkHeap(run, 'provider', warm.provider, await stage.provider.memory());
    await stage.finish();
    const count = payments.audit(run, stage);
    const good = count((outcome, runs) => outcome === 'succeeded' && runs === 1);
    run.check('every call succeeded and ran exactly once', good === payments.total, good);
  },
};
