import { answer, type Check, expectReturn, formOf, saying, start, tempt } from '../steps.js';

export const formChecks: Check[] = [
  {
    rule: 'FORM-4',
    exercises: ['FORM-1', 'FORM-2', 'FORM-3'],
    async run(host) {
      const answers = [
        saying('first'),
        { action: 'decline' },
        { action: 'cancel' },
        { action: 'decline', reason: 'unattended' },
        { action: 'cancel', reason: 'timed_out' },
        saying(''),
        saying('last é 漢 🙂'),
      ];
      const call = await start(host, 'ask', { forms: answers.length });
      for (const [at, given] of answers.entries()) {
        const form = await formOf(host, call, at + 1);
        if (at === 0) await tempt(host);
        host.send(answer(call, form, given));
      }
      await expectReturn(host, call, { answers });
    },
  },
  {
    // Two calls may use the same interactionId, so an answer has to be routed by its call.
    rule: 'FORM-4',
    async run(host) {
      const calls = [await start(host, 'ask', { forms: 1 }), await start(host, 'ask', { forms: 1 })];
      for (const call of calls) await formOf(host, call, 1);
      for (const call of calls) {
        host.send(answer(call, await formOf(host, call, 1), saying(call.id)));
        await expectReturn(host, call, { answers: [saying(call.id)] });
      }
    },
  },
  {
    rule: 'FORM-5',
    async run(host) {
      const call = await start(host, 'withdraw', {});
      const [withdrawn, open] = [await formOf(host, call, 1), await formOf(host, call, 2)];
      host.send(answer(call, withdrawn, saying('stale')));
      host.send(answer(call, open, saying('fresh')));
      await expectReturn(host, call, { answers: [saying('fresh')] });
    },
  },
  {
    rule: 'FORM-5',
    relies: ['FORM-3', 'FORM-4'],
    async run(host) {
      const call = await start(host, 'ask', { forms: 2 });
      const first = await formOf(host, call, 1);
      host.send(answer(call, `${first.slice(0, 200)}-never-asked`, saying('stray')));
      host.send(answer(call, first, saying('one')));
      const second = await formOf(host, call, 2);
      host.send(answer(call, first, saying('again')));
      host.send(answer(call, second, saying('two')));
      await expectReturn(host, call, { answers: [saying('one'), saying('two')] });
    },
  },
];
