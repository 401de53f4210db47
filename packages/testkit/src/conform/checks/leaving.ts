import { NotApplicable } from '../rules.js';
import { accepted, type Check, start } from '../steps.js';

export const leavingCheck: Check = {
  rule: 'TR-4',
  async run(host) {
    const { subject, waiting } = host;
    if (!subject.endInput) throw new NotApplicable('the provider is not a child of the host');
    if (host.offerOf.has('wait')) await start(host, 'wait', { key: host.newId() });
    if (host.offerOf.has('ask')) await start(host, 'ask', { forms: 1 });
    if (host.offerOf.has('stream')) await start(host, 'stream', { length: 5_000 });
    await accepted(host, host.call('echo', { value: 'never admitted' }));
    let exited = false;
    void subject.endInput().then(() => {
      exited = true;
      waiting.wake();
    });
    await waiting.until({ what: 'the provider to exit after the end of its input' }, () => exited);
  },
};
