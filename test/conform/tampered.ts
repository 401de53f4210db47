import { connectProvider } from 'capbroker';
import { decodeMessage, encodeFrame } from 'capbroker/protocol';
import { conform, conformListening } from 'capbroker/testkit';
import { channelPair, dial } from 'capbroker/transport';
import { fixtureTools } from '../../examples/fixture-provider/tools.js';

export const is = (frame, name) => frame.kind === `client.capability.${name}`;
export const about = ({ invocationId }, name, fields = {}) => ({
  kind: `client.capability.${name}`,
  invocationId,
  ...fields,
});
export const on = (name, change) => (frame) => (is(frame, name) ? change(frame) : frame);
export const set = (name, fields) => on(name, (frame) => ({ ...frame, ...fields }));
/** Takes features out of a hello or a welcome. */
export const without =
  (...features) =>
  (frame) =>
    frame.features ? { ...frame, features: frame.features.filter((one) => !features.includes(one)) } : frame;
export const having = (status, report) =>
  report.rules.filter((rule) => rule.status === status).map(({ id }) => id);
/** The fixture tools of the first release. */
export const firstTools = () => fixtureTools().slice(0, 8);

/**
 * Checks our SDK with a fault laid over it. `hears` and `says` turn one frame into the frames that go on
 * in its place, and `reads` does the same for a whole message from the host.
 */
export async function conformTampered(fault, options = {}) {
  const {
    reads = (frames) => frames,
    hears = (frame) => frame,
    says = (frame) => frame,
    tools = firstTools(),
  } = fault;
  const [hostEnd, providerEnd] = channelPair();
  const encoded = (frames) => frames.map((frame) => encodeFrame('cbor', frame, 64));
  const channel = {
    ...providerEnd,
    listen: (listener) =>
      providerEnd.listen({
        closed: (why) => listener.closed(why),
        message(bytes) {
          const frames = reads(decodeMessage('cbor', bytes, 64)).flatMap((frame) => hears(frame));
          for (const message of encoded(frames)) listener.message(message);
        },
      }),
    send(bytes, written) {
      for (const message of encoded(decodeMessage('cbor', bytes, 64).flatMap((frame) => says(frame))))
        providerEnd.send(message);
      if (written) setImmediate(written);
    },
  };
  const connecting = connectProvider({ channel, name: 'tampered', tools }).catch(() => undefined);
  const report = await conform({ channel: hostEnd }, { timeoutMs: 1_500, ...options });
  await (await connecting)?.close();
  return report;
}

/** Checks our SDK over a WebSocket, with `hears` and `says` laid over its frames. */
export async function conformOverSocket({ hears = (frame) => frame, says = (frame) => frame, ...overrides }) {
  let connecting;
  const changed = (bytes, change) =>
    decodeMessage('cbor', bytes, 64)
      .flatMap((frame) => change(frame))
      .map((frame) => encodeFrame('cbor', frame, 64));
  const open = async (url) => {
    const channel = await dial(url, {});
    const [send, listen] = [channel.send.bind(channel), channel.listen.bind(channel)];
    channel.send = (bytes, written) => {
      for (const message of changed(bytes, says)) send(message);
      if (written) setImmediate(written);
    };
    channel.listen = (listener) =>
      listen({
        closed: (why) => listener.closed(why),
        message(bytes) {
          for (const message of changed(bytes, hears)) listener.message(message);
        },
      });
    return channel;
  };
  const report = await conformListening({
    timeoutMs: 1_500,
    onListening({ url, token }) {
      const options = { dial: () => open(url), token, name: 'tampered', tools: firstTools(), ...overrides };
      connecting = connectProvider(options).catch(() => undefined);
    },
  });
  await (await connecting)?.close();
  return report;
}
