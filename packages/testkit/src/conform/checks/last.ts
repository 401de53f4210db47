import { Breach, NotApplicable } from '../rules.js';
import { accepted, type Check, linger } from '../steps.js';
import { seeOut, TOO_LARGE } from './limits.js';
import { fallbackCheck } from './not-begun.js';
import { unmaskedCheck } from './secrets.js';

/** Checks after which a correct provider may be gone. */
export const lastChecks: Check[] = [
  fallbackCheck,
  unmaskedCheck,
  {
    // Without repeat_text, only too large a call can ask for too large a reply. It may be refused in any way.
    rule: 'LIM-1',
    async run(host) {
      if (host.offerOf.has('repeat_text')) return;
      host.link.overstepped = true;
      try {
        for (const { text, times } of TOO_LARGE) {
          await seeOut(host, host.call('fail', { message: text.repeat(times) }));
          await seeOut(host, host.call('echo', { value: text.repeat(times) }));
        }
      } catch (error) {
        if (!(error instanceof Breach) || error.rule) throw error;
      }
    },
  },
  {
    rule: 'HS-4',
    async run(host) {
      const call = await accepted(host, host.call('echo', { value: 'too late' })).catch((error) => {
        if (!host.link.overstepped) throw error;
        throw new NotApplicable('it gave up the link over too large a call, as it may');
      });
      host.send({ kind: 'link.close', code: 'closed', message: 'the conformance run is over' });
      host.send(call.frame('admitted'));
      await linger();
      if (call.outcome?.type === 'result')
        throw new Breach('it ran a call that was admitted after link.close');
    },
  },
];
