import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectProvider } from 'capbroker';

if (process.env.TIMER) setInterval(() => {}, 1000);
const provider = await connectProvider({
  name: 'p',
  tools: [
    { name: 'pid', run: () => ({ pid: process.pid }) },
    { name: 'bytes', run: ({ length }) => new Uint8Array(length).fill(7) },
    { name: 'crash', run: () => process.exit(7) },
    { name: 'leave', run: () => void provider.close() },
  ],
});
await provider.closed;
await sleep(Number(process.env.TIDY_MS ?? 0));
if (process.env.TIDY_FILE) writeFileSync(process.env.TIDY_FILE, 'tidied');
