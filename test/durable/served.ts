import assert from 'node:assert/strict';
import { connectProvider } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { scratchFile, serving } from '../command.js';
import { deferred } from '../rig.js';
import { TARGET_FORM } from '../sessions/rig.js';

const NOTARY = {
  command: process.execPath,
  args: [
    '-e',
    `const run = ({ ledger }) => require('node:fs').appendFileSync(ledger, 'ran\\n');
    require('capbroker').connectProvider({ name: 'notary', tools: [{ name: 'note', run }] });`,
  ],
  cwd: process.cwd(),
};

/**
 * `capbroker serve --durable`, with a child whose `note` needs approval, and a WebSocket provider that stays up. Its
 * `ask` returns the answer to a form, `work` finishes when the test resolves `finish`, and `runs` names each run.
 */
export async function servedRig(t) {
  const config = scratchFile({ providers: { notary: NOTARY }, rules: [{ tool: 'note', decision: 'ask' }] });
  const store = scratchFile(undefined, 'sessions.db');
  const args = ['serve', '--durable', '--config', config, '--store', store];
  const { stop, ...address } = await serving(t, args);
  const [runs, finish] = [[], deferred()];
  const tools = [
    { name: 'ask', run: (_args, ctx) => runs.push('ask') && ctx.ask(TARGET_FORM) },
    { name: 'work', run: () => runs.push('work') && finish.promise },
  ];
  const provider = await connectProvider({ ...address.providers, name: 'p', tools });
  t.after(() => provider.close());
  const client = await SessionClient.createOrAttach({ ...address, id: 's' });
  const rig = {
    ...address,
    args,
    store,
    client,
    runs,
    finish,
    stop,
    async start() {
      const { stop, ...again } = await serving(t, args);
      rig.stop = stop;
      assert.deepEqual(again, address);
    },
  };
  return rig;
}
