import type { CallRecord, Outcome } from '../call-record.js';
import type { DifficultHost } from '../difficult-host.js';
import { Breach, NotApplicable } from '../rules.js';
import { show } from '../show.js';
import { answer, type Check, formOf, outcomeOf, start } from '../steps.js';

const message = 'on purpose';

function needFeature({ hello }: DifficultHost): void {
  if (!hello?.features.includes('not_begun')) throw new NotApplicable('its hello does not list not_begun');
}

async function expectEnding(host: DifficultHost, call: CallRecord, type: Outcome['type']): Promise<void> {
  const outcome = await outcomeOf(host, call);
  if (outcome.type === type && 'message' in outcome && outcome.message.includes(message)) return;
  throw new Breach(`${call.tool} must end with ${type} and "${message}", but got ${show(outcome)}`);
}

export const notBegunChecks: Check[] = [
  {
    rule: 'BEGUN-1',
    async run(host) {
      needFeature(host);
      await expectEnding(host, await start(host, 'refuse', { message, forms: 0 }), 'not_begun');
      const call = await start(host, 'refuse', { message, forms: 1 });
      host.send(answer(call, await formOf(host, call, 1), { action: 'decline' }));
      await expectEnding(host, call, 'not_begun');
    },
  },
  {
    rule: 'BEGUN-2',
    relies: ['CALL-7'],
    async run(host) {
      needFeature(host);
      await expectEnding(host, await start(host, 'fail', { message }), 'failed');
    },
  },
  {
    rule: 'BEGUN-3',
    relies: ['STREAM-2'],
    async run(host) {
      needFeature(host);
      await expectEnding(host, await start(host, 'stream_and_refuse', { message }), 'failed');
    },
  },
];

export const fallbackCheck: Check = {
  rule: 'BEGUN-4',
  async run(host) {
    needFeature(host);
    host.need('refuse');
    if (host.takesNotBegun)
      throw new NotApplicable('it needs a second link, to offer one without the feature');
    await expectEnding(host, await start(host, 'refuse', { message, forms: 0 }), 'failed');
  },
};
