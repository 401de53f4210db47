import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import { connectProvider, createHost } from 'capbroker';
import { ManualClock } from 'capbroker/testkit';
import { systemClock } from '#protocol';
import { TcpProxy } from '../bench/soak/proxy.js';
import { IDLE } from './rig.js';

/** Lets the sockets work until `holds` is true. */
export async function until(holds) {
  for (const end = Date.now() + 10_000; !holds(); await turn())
    assert.ok(Date.now() < end, `never: ${holds}`);
}

/** Acknowledgements go out by themselves; every other timer waits for the test. */
const timersOf = (clock) => ({
  now: clock.now,
  scheduleTimeout: (callback, ms, info) =>
    info.purpose === 'flush'
      ? systemClock.scheduleTimeout(callback, 0, info)
      : clock.scheduleTimeout(callback, ms, info),
});

/** A host and a provider named `p`, each with a manual clock of its own, and a TCP proxy between them. */
export async function proxied(
  t,
  { tools = [], provider: providerOptions = () => ({}), ...hostOptions } = {},
) {
  const hostClock = new ManualClock();
  const clock = new ManualClock();
  const token = 'the-same-token-across-restarts';
  const proxy = new TcpProxy('');
  const hosts = [];
  const providers = [];
  t.after(async () => {
    await proxy.close();
    await Promise.all([...hosts, ...providers].map((end) => end.close()));
    for (const host of hosts) assert.deepEqual(host.stats(), IDLE);
    assert.deepEqual(clock.pending(), []);
  });
  const startHost = async () => {
    const host = createHost({ ...timersOf(hostClock), ...hostOptions });
    hosts.push(host);
    proxy.target = (await host.listen({ port: 0, token })).url;
    return host;
  };
  const host = await startHost();
  const url = await proxy.listen();
  const connect = async (options) => {
    const provider = await connectProvider({ url, token, name: 'p', tools, ...timersOf(clock), ...options });
    providers.push(provider);
    return provider;
  };
  const provider = await connect(providerOptions(url));
  const wire = () => [...proxy.wires].at(-1);
  const waitsToRetry = () => until(() => clock.pending('reconnect').length > 0);
  const retry = async () => {
    await waitsToRetry();
    clock.fire('reconnect');
  };
  /** Resolves once both ends have noticed. */
  const cut = async () => {
    wire().cut();
    await waitsToRetry();
    await until(() => hostClock.pending('resume_grace').length > 0);
  };
  return { host, provider, proxy, clock, hostClock, wire, cut, retry, waitsToRetry, connect, startHost };
}
