// A native provider for the command to start. It imports the package as it ships.
import { appendFileSync } from 'node:fs';
import { connectProvider } from 'capbroker';

const tools = {
  echo: (args) => args,
  deploy: (_args, { ask }) =>
    ask({
      message: 'Deploy where?',
      fields: [{ kind: 'string', name: 'target', label: 'Target', required: true }],
    }),
  repeat: ({ times, text = 'x' }) => text.repeat(times),
  guarded: () => 'done',
  token: () => process.env.CAPBROKER_TOKEN ?? 'none',
  fail: () => Promise.reject(new Error('broke \x1b[2J')),
  hang({ ledger }, { progress }) {
    appendFileSync(ledger, 'ran\n');
    progress({ message: 'hanging' });
    return new Promise(() => {});
  },
  'bad\nname': () => {},
};
await connectProvider({ name: 'native', tools: Object.entries(tools).map(([name, run]) => ({ name, run })) });
