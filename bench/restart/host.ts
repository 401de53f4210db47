// A durable host, as an app would write it. `HostProcess` starts it, and it imports the built package.
import { createHost } from 'capbroker/host';
import { serveSessions } from 'capbroker/session';

const [store, token, providerPort, sessionPort] = process.argv.slice(2);
const cpuMs = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};
process.on('disconnect', () => process.exit());

// A timeout would pass off a hung call as a settled one.
const host = createHost({ timeoutMs: Infinity, rules: [{ tool: 'guarded', decision: 'ask' }] });
const providers = await host.listen({ port: Number(providerPort), token });
const sessions = await serveSessions({ host, store, durable: true, port: Number(sessionPort), token });

const report = () => process.send?.({ providers: providers.url, sessions: sessions.url, cpuMs: cpuMs() });
process.on('message', report);
report();
