import { connectProvider } from 'capbroker';
import { decodeMessage, encodeFrame } from 'capbroker/protocol';
import { conform } from 'capbroker/testkit';
import { channelPair } from 'capbroker/transport';
import { fixtureTools } from '../../examples/fixture-provider/tools.js';

export const is = (frame, name) => frame.kind === `client.capability.${name}`;
export const about = ({ invocationId }, name, fields = {}) => ({
  kind: `client.capability.${name}`,
  invocationId,
  ...fields,
});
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
