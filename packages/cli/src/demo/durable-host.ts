// The host that the demo kills: a program of its own, whose every life has the same store, token and ports.
import { createHost } from 'capbroker/host';
import { serveSessions } from 'capbroker/session';

const [store, providerPort = 0, sessionPort = 0] = process.argv.slice(2);
const { CAPBROKER_TOKEN: token } = process.env;
process.on('disconnect', () => process.exit());

const host = createHost();
const providers = await host.listen({ port: Number(providerPort), token });
const sessions = await serveSessions({ host, store, durable: true, port: Number(sessionPort), token });
process.send?.([providers.url, sessions.url]);
