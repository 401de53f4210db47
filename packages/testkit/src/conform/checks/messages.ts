import { isRecord } from '#protocol';
import type { DifficultHost } from '../difficult-host.js';
import { Breach } from '../rules.js';
import { show } from '../show.js';
import {
  accepted,
  answer,
  type Check,
  during,
  echo,
  expectReturn,
  formOf,
  openStream,
  resultOf,
  saying,
  start,
  tempt,
} from '../steps.js';

const FLOATS = 'whole numbers written as floats, such as 1.0';
const NOVELTY = { novelty: { list: [1, null] } };

/** Streams one byte, on credit that has these further fields. */
async function streamOne(host: DifficultHost, fields = {}): Promise<void> {
  const call = await openStream(host, 'stream', { length: 1 });
  host.send(call.frame('credit', { chunks: 2, ...fields }));
  await resultOf(host, call);
}

export const listCheck: Check = {
  rule: 'MSG-1',
  async run(host) {
    const prepared = [0, 1, 2].map((value) => host.prepare('echo', { value }));
    const calls = prepared.map(([call]) => call);
    host.send(...prepared.map(([, frame]) => frame));
    for (const call of calls) await accepted(host, call);
    host.send(...calls.map((call) => call.frame('admitted')));
    for (const [value, call] of calls.entries()) await expectReturn(host, call, { value });
  },
};

export const messageChecks: Check[] = [
  {
    rule: 'MSG-1',
    relies: ['FORM-3', 'FORM-4', 'FORM-5'],
    async run(host) {
      const asking = await start(host, 'ask', { forms: 1 });
      const form = await formOf(host, asking, 1);
      host.send(
        { kind: 'link.pong' },
        answer(asking, form, saying('first')),
        answer(asking, form, saying('second')),
      );
      await during('two answers in a list', expectReturn(host, asking, { answers: [saying('first')] }));
    },
  },
  {
    rule: 'MSG-2',
    async run(host) {
      await echo(host, [null, true, false, 0, -1, 0.1, 2 ** 32, Number.MAX_SAFE_INTEGER, [], {}]);
      await echo(host, { '': '', 'é 漢 🙂': 'line\nbreak\r\u2028 \u0000 "quoted" \\ 🙂' });
      await echo(host, [0.1 + 0.2, 1e21, 1e-7, -(2 ** 31) - 1, Number.MIN_SAFE_INTEGER, 1.5e300]);
      await echo(host, { a: null, A: '\u007f\u0085\u2029', ' a ': ' e\u0301 ', kind: '\\u0041', 1: '1' });
      for (const value of [null, false, 0, '', [], {}])
        await during(`the value ${show(value)}`, echo(host, value));
      const add = -(2 ** 40);
      await expectReturn(host, await start(host, 'count', { key: host.newId(), add }), { count: add });
    },
  },
  {
    rule: 'MSG-2',
    async run(host) {
      host.link.spelling = 'floats';
      const count = await during(FLOATS, start(host, 'count', { key: host.newId(), add: 1 }));
      await during(FLOATS, expectReturn(host, count, { count: 1 }));
      host.link.spelling = 'roundabout';
      const oddity = 'keys in another order, and spaces and escapes or the long forms of CBOR';
      await during(oddity, echo(host, ['é/漢🙂', 0.5, -7, { list: [] }, Uint8Array.of(255, 255, 255)]));
    },
  },
  {
    rule: 'MSG-2',
    relies: ['STREAM-1'],
    async run(host) {
      host.link.spelling = 'floats';
      await during(FLOATS, streamOne(host));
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
      await echo(host, [{ $bytes: Uint8Array.of(1) }, { $$$bytes: { $bytes: 'AA==' } }, { bytes: 'AA==' }]);
      await echo(host, [{ $bytes2: 1 }, { a$bytes: 1 }, { '$bytes\n': 1 }, { $$bytes: 1, beside: 2 }]);
      // Some encoders break base64 into lines of 76.
      await echo(
        host,
        Uint8Array.from({ length: 256 }, (_, at) => at),
      );
    },
  },
  {
    // A provider that neither adds nor takes away a "$" echoes all of the above as it should.
    rule: 'MSG-3',
    async run(host) {
      for (const key of ['$bytes', '$$bytes', '$$$bytes']) {
        const [escaped, plain] = [{ [key]: 'AAEC' }, { AAEC: key }];
        await expectReturn(host, await start(host, 'swap_keys', { value: escaped }), { value: plain });
        await expectReturn(host, await start(host, 'swap_keys', { value: plain }), { value: escaped });
      }
    },
  },
  {
    rule: 'HS-3',
    async run(host) {
      if (host.offerOf.has('wait')) await start(host, 'wait', { key: host.newId() });
      if (host.offerOf.has('ask')) await start(host, 'ask', { forms: 1 });
      await accepted(host, host.call('echo', { value: 'not yet admitted' }));
      for (const what of ['link.pong', 'a second link.pong']) {
        const before = host.link.pongs;
        host.send({ kind: 'link.ping' });
        await host.until({ what }, () => host.link.pongs > before);
      }
    },
  },
  {
    rule: 'VER-1',
    async run(host) {
      const context = { sessionId: 's', turnId: 't', toolCallId: 'c', meta: { trace: [1] } };
      const call = await accepted(host, host.call('echo', { value: 1 }, { ...context, ...NOVELTY }));
      host.send({ kind: 'link.pong', ...NOVELTY });
      host.send(call.frame('admitted', NOVELTY));
      await expectReturn(host, call, { value: 1 });
      host.send(call.frame('release', NOVELTY));
    },
  },
  {
    rule: 'VER-1',
    relies: ['STREAM-1'],
    run: (host) => streamOne(host, NOVELTY),
  },
  {
    rule: 'VER-1',
    relies: ['FORM-3', 'FORM-4'],
    async run(host) {
      const asking = await start(host, 'ask', { forms: 1 });
      const given = { action: 'decline', reason: 'from-the-future', ...NOVELTY };
      host.send({ ...answer(asking, await formOf(host, asking, 1), given), ...NOVELTY });
      // What it does not know it may drop or pass on.
      const { structuredContent: returned } = await resultOf(host, asking);
      const [heard]: unknown[] =
        isRecord(returned) && Array.isArray(returned.answers) ? returned.answers : [];
      if (!isRecord(heard) || heard.action !== 'decline')
        throw new Breach(`a decline with an unknown reason reached the tool as ${show(heard)}`);
    },
  },
  {
    rule: 'VER-2',
    async run(host) {
      const call = await accepted(host, host.call('echo', { value: 1 }));
      host.send({ kind: 'link.novelty' });
      host.send({ kind: 'client.capability.novelty' });
      host.send(call.frame('novelty'));
      // Kinds that only end, or begin, like one that it knows.
      host.send(call.frame('novelty.cancel'));
      host.send(call.frame('cancel_novelty'));
      await tempt(host);
      host.send(call.frame('admitted'));
      await expectReturn(host, call, { value: 1 });
    },
  },
  {
    rule: 'VER-2',
    relies: ['MSG-1'],
    async run(host) {
      const call = await accepted(host, host.call('echo', { value: 1 }));
      host.send({ kind: 'client.capability.novelty' }, call.frame('admitted'));
      await during('an unknown kind before admitted, in one list', expectReturn(host, call, { value: 1 }));
    },
  },
];
