// The provider process. `ProviderProcess` starts it.
import { setTimeout as sleep } from 'node:timers/promises';
import { connectProvider, defineTool } from 'capbroker';
import { z } from 'zod';
import { openLedger } from './ledger.js';
import { measureMemory } from './memory.js';
import { asksForm, blockAt, receiptFor } from './workload.js';

const { url, token, instance, ledger } = z
  .object({ url: z.string(), token: z.string(), instance: z.string(), ledger: z.string() })
  .parse(JSON.parse(process.env.SOAK_PROVIDER ?? '{}'));
const record = openLedger(ledger);

const pay = defineTool({
  name: 'pay',
  description: 'Has a side effect that must not be repeated',
  input: z.object({ id: z.int() }),
  async run({ id }, ctx) {
    record(id);
    if (!asksForm(id)) return receiptFor(id, '');
    const answer = await ctx.ask({ message: String(id), schema: z.object({ code: z.string() }) });
    return answer.action === 'accept' ? receiptFor(id, answer.values.code) : answer.action;
  },
});

const download = defineTool({
  name: 'download',
  description: 'Streams blocks as fast as it is allowed to',
  input: z.object({ blocks: z.int() }),
  async *run({ blocks }) {
    for (let index = 0; index < blocks; index++) yield blockAt(index);
  },
});

process.on('message', () => process.send?.(measureMemory()));
process.on('disconnect', () => process.exit());

// `connectProvider` does not retry a first connection, and the proxy may break that one too.
for (let triesLeft = 20; ; triesLeft--) {
  try {
    await connectProvider({ url, token, instance, name: 'soak', tools: [pay, download] });
    break;
  } catch (error) {
    if (triesLeft === 0) throw error;
    await sleep(20);
  }
}
process.send?.('connected');
