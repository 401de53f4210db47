// One process of one system: `side.js NAME caller`, which takes workloads from the main process, or `side.js NAME tools`.
import { type ChildProcess, fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { type Surroundings, VALUES } from './system.js';
import { systems } from './systems.js';
import { workloads } from './workloads.js';

// The MCP SDK adds a listener for each write that waits, and the warnings would cost it time.
EventEmitter.defaultMaxListeners = 0;

const [, script = '', name = '', role, argument] = process.argv;
const system = await systems[name]?.();
if (!system) throw new Error(`There is no system "${name}".`);

if (role === 'tools') {
  const address = await system.serve(argument);
  process.send?.(address ?? '');
  process.on('disconnect', () => process.exit());
  process.on('SIGTERM', () => process.exit());
} else {
  let child: ChildProcess | undefined;
  const person: Pick<Surroundings, 'answer'> = { answer: () => VALUES };
  const caller = await system.connect({
    answer: (context) => person.answer(context),
    tools: { command: process.execPath, args: [...process.execArgv, script, name, 'tools'] },
    async startTools(given) {
      child = fork(script, [name, 'tools', ...(given ? [given] : [])]);
      return String((await once(child, 'message'))[0]);
    },
  });
  process.on('message', async ({ workload, ms }: { workload: string; ms: number }) => {
    process.send?.((await workloads[workload]?.run({ caller, person, ms })) ?? Number.NaN);
  });
  process.on('disconnect', async () => {
    await caller.close();
    child?.disconnect();
    process.exit();
  });
  process.send?.(0);
}
