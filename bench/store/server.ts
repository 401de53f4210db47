// A host and its sessions. Each message from the parent is answered with what has been measured since the last.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { fileURLToPath } from 'node:url';
import { createHost } from 'capbroker';
import { serveSessions } from 'capbroker/session';

const host = createHost();
const provider = fileURLToPath(new URL('provider.js', import.meta.url));
await host.spawn({ name: 'maker', command: process.execPath, args: [provider] });
const server = await serveSessions({ host, ...JSON.parse(process.argv[2] ?? '{}') });
const delay = monitorEventLoopDelay({ resolution: 1 });
delay.enable();

process.on('message', () => {
  process.send?.({ stallMs: delay.max / 1e6, peakMiB: process.resourceUsage().maxRSS / 1024 });
  delay.reset();
});
process.on('disconnect', () => void server.close().then(() => host.close()));
process.send?.({ url: server.url, token: server.token });
