import { accepted, type Check, echo, expectReturn, start, tempt } from '../steps.js';

export const messageChecks: Check[] = [
  {
    rule: 'MSG-1',
    async run(host) {
      const prepared = [0, 1, 2].map((value) => host.prepare('echo', { value }));
      const calls = prepared.map(([call]) => call);
      host.send(...prepared.map(([, frame]) => frame));
      for (const call of calls) await accepted(host, call);
      host.send(...calls.map((call) => call.frame('admitted')));
      for (const [value, call] of calls.entries()) await expectReturn(host, call, { value });
    },
  },
  {
    rule: 'MSG-2',
    async run(host) {
      await echo(host, [null, true, false, 0, -1, 0.1, 2 ** 32, Number.MAX_SAFE_INTEGER, [], {}]);
      await echo(host, { '': '', 'é 漢 🙂': 'line\nbreak\r\u2028 \u0000 "quoted" \\ 🙂' });
    },
  },
  {
    rule: 'MSG-3',
    async run(host) {
      await echo(host, [
        Uint8Array.of(),
        Uint8Array.of(0xfb, 0xff),
        { deep: [Uint8Array.of(0, 10, 13, 255)] },
      ]);
      await echo(host, [{ $bytes: 'not base64' }, { $$bytes: 1 }, { $bytes: 'AA==', beside: true }]);
    },
  },
  {
    rule: 'HS-3',
    async run(host) {
      if (host.offerOf.has('wait')) await start(host, 'wait', { key: host.newId() });
      const before = host.link.pongs;
      host.send({ kind: 'link.ping' });
      await host.until({ what: 'link.pong' }, () => host.link.pongs > before);
    },
  },
  {
    rule: 'VER-1',
    async run(host) {
      const novelty = { novelty: { list: [1, null] } };
      const call = await accepted(host, host.call('echo', { value: 1 }, novelty));
      host.send(call.frame('admitted', novelty));
      await expectReturn(host, call, { value: 1 });
    },
  },
  {
    rule: 'VER-2',
    async run(host) {
      const call = await accepted(host, host.call('echo', { value: 1 }));
      host.send({ kind: 'link.novelty' });
      host.send({ kind: 'client.capability.novelty' });
      host.send(call.frame('novelty'));
      await tempt(host);
      host.send(call.frame('admitted'));
      await expectReturn(host, call, { value: 1 });
    },
  },
];
