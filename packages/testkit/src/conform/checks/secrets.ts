import type { DifficultHost } from '../difficult-host.js';
import { Breach, NotApplicable } from '../rules.js';
import { show } from '../show.js';
import { answer, type Check, expectReturn, formOf, outcomeOf, saying, start } from '../steps.js';

function needFeature(host: DifficultHost): void {
  if (!host.hello?.features.includes('secrets')) throw new NotApplicable('its hello does not list secrets');
  host.need('ask_secret');
}

export const secretCheck: Check = {
  rule: 'SECRET-1',
  relies: ['FORM-4'],
  async run(host) {
    needFeature(host);
    const call = await start(host, 'ask_secret', {});
    const form = await formOf(host, call, 1);
    if (!call.hasAskedSecret) throw new Breach('the field of ask_secret came without secret: true');
    host.send(answer(call, form, saying('unseen')));
    await expectReturn(host, call, { answers: [saying('unseen')] });
  },
};

export const unmaskedCheck: Check = {
  rule: 'SECRET-2',
  async run(host) {
    needFeature(host);
    if (host.agreesTo('secrets'))
      throw new NotApplicable('it needs a second link, to offer one without the feature');
    const call = await start(host, 'ask_secret', {});
    await host.until({ what: 'ask_secret to fail' }, () => call.openForm !== undefined || call.outcome);
    if (call.openForm !== undefined)
      throw new Breach('ask_secret asked a host that will not mask the answer');
    const outcome = await outcomeOf(host, call);
    if (outcome.type !== 'failed')
      throw new Breach(`ask_secret must end with failed, but got ${show(outcome)}`);
  },
};
