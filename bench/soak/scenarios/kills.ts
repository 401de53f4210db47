import { setTimeout as sleep } from 'node:timers/promises';
import { measureMemory } from '../memory.js';
import { PAYMENT_FAULT_BYTES, PAYMENT_LIMITS, Payments } from '../payments.js';
import type { Scenario } from '../scenario.js';
import { checkHeap, setStage } from '../stage.js';

const GRACE_MS = 1_000;

/** With the provider killed too, every call still ends, and what its caller is told is true. */
export const kills: Scenario = {
  name: 'kills',
  async run(run) {
    const stage = await setStage(run, { ...PAYMENT_LIMITS, resumeGraceMs: GRACE_MS }, PAYMENT_FAULT_BYTES);
    const payments = new Payments(stage.host, run.size);
    const spacing = Math.min(3_000, Math.ceil(payments.total / 3));
    const gap = () => Math.ceil(spacing / 2) + run.random(spacing);
    let killAt = gap();
    let killed = 0;
    let instance = 'first';
    let restarted = Promise.resolve();
    const killSometimes = (id: number) => {
      if (id < killAt) return;
      killAt += gap();
      restarted = restarted.then(async () => {
        await sleep(run.random(5));
        // Under the same instance the old calls settle at once; under a new one, when the grace ends.
        if (++killed % 4 === 0) instance = `after-${killed}`;
        await stage.restartProvider(instance);
      });
    };
    await payments.makeUpTo(0.2, killSometimes);
    const warm = measureMemory();
    await payments.makeUpTo(1, killSometimes);
    await restarted;
    checkHeap(run, 'host', warm, measureMemory());
    await stage.finish();

    const count = payments.audit(run, stage);
    const succeeded = count((outcome) => outcome === 'succeeded');
    const no = count((outcome) => outcome === 'no');
    const maybe = count((outcome) => outcome === 'maybe');
    const falseNo = count((outcome, runs) => outcome === 'no' && runs > 0);
    const falseYes = count((outcome, runs) => outcome === 'succeeded' && runs === 0);
    run.figure('kills', killed);
    run.figure("succeeded, ran: 'no', ran: 'maybe'", `${succeeded}, ${no}, ${maybe}`);
    run.figure(
      "of ran: 'maybe', had run",
      count((outcome, runs) => outcome === 'maybe' && runs > 0),
    );
    run.check('the kills caught calls in flight', no + maybe > 0, no + maybe);
    const settled = succeeded + no + maybe;
    run.check('every call ended in one of those three ways', settled === payments.total, settled);
    run.check("no call reported ran: 'no' had run", falseNo === 0, falseNo);
    run.check('no call succeeded without running', falseYes === 0, falseYes);
  },
};
