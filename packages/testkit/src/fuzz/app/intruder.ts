import {
  ConnectionError,
  decodeMessage,
  type Encoding,
  encodeFrame,
  PROTOCOL_VERSION,
  type RawFrame,
  type TimerPurpose,
} from '#protocol';
import { settle } from '../../settle.js';
import { SimulatedLink } from '../../simulated-link.js';
import { hasHole } from '../holes.js';
import type { Stage } from './stage.js';
import type { StepOf } from './transcript.js';

type Move = RawFrame | Uint8Array | TimerPurpose | 'hang up';

const HELLO = { kind: 'link.hello', version: PROTOCOL_VERSION, name: 'stranger', features: ['resume'] };
const REGISTER = {
  kind: 'client.capability.register',
  registrationId: '1',
  offers: [],
  services: [],
  refused: [],
};
const GARBAGE = Uint8Array.of(0xff, 0x00, 0x7b);

/** A message that lists a frame twice. */
const twice = (frame: Uint8Array, encoding: Encoding) =>
  Buffer.concat(
    encoding === 'cbor'
      ? [Buffer.of(0x82), frame, frame]
      : [Buffer.from('['), frame, Buffer.from(','), frame, Buffer.from(']')],
  );

/** What a peer that must be turned away does, and the code that it must be told. */
function scriptOf(
  how: StepOf<'intrude'>['how'],
  { limits, setup }: Stage,
  linkId: unknown,
): [Move[], string] {
  const resume = { linkId, received: 0, attempt: 1_000 };
  const scripts: Record<typeof how, () => [Move[], string]> = {
    silence: () => [['handshake'], 'handshake_timeout'],
    late_hello: () => [['handshake', HELLO, REGISTER], 'handshake_timeout'],
    hang_up: () => [['hang up'], 'connection_lost'],
    no_hello: () => [[REGISTER], 'protocol_violation'],
    two_hellos: () => [
      [twice(encodeFrame(setup.encoding, HELLO, limits.maxDepth), setup.encoding)],
      'protocol_violation',
    ],
    huge_hello: () => [[{ ...HELLO, token: 'x'.repeat(16 * 1024) }], 'limit_exceeded'],
    bad_hello: () => [[{ ...HELLO, name: 7 }], 'protocol_violation'],
    bad_version: () => [[{ ...HELLO, version: PROTOCOL_VERSION + 1 }], 'unsupported_version'],
    garbage: () => [[GARBAGE], 'protocol_violation'],
    taken_name: () => [[{ ...HELLO, name: 'pool', instance: 'pool1' }, REGISTER], 'name_taken'],
    stolen_link: () => [[{ ...HELLO, name: 'pool', instance: 'pool1', resume }], 'name_taken'],
    no_registration: () => [[HELLO, 'startup'], 'handshake_timeout'],
    bad_registration: () => [[HELLO, { ...REGISTER, offers: 7 }], 'protocol_violation'],
    same_registration: () => [[HELLO, REGISTER, REGISTER], 'protocol_violation'],
    bad_ack: () => [[HELLO, { kind: 'link.ack', received: 5 }], 'protocol_violation'],
    huge_message: () => [[HELLO, { kind: 'x', text: 'x'.repeat(limits.maxMessageBytes) }], 'limit_exceeded'],
    later_garbage: () => [[HELLO, GARBAGE], 'protocol_violation'],
  };
  return scripts[how]();
}

/** Has a peer with a credential of its own misbehave. It must be told why it is turned away, and leave nothing. */
export async function intrude(stage: Stage, how: StepOf<'intrude'>['how'], linkId: unknown): Promise<void> {
  const { host, clock, setup } = stage;
  const [moves, code] = scriptOf(how, stage, linkId);

  const socket = new SimulatedLink({ encoding: setup.encoding, hold: true });
  const earlier = new Set(clock.pending());
  const heard: RawFrame[] = [];
  let refusal: unknown;
  socket.providerEnd.listen({
    message: (bytes) => heard.push(...decodeMessage(setup.encoding, bytes, stage.limits.maxDepth)),
    closed() {},
  });
  host.accept(socket.hostEnd).catch((error) => {
    refusal = error instanceof ConnectionError ? error.code : error;
  });
  for (const move of moves) {
    if (move === 'hang up') socket.providerEnd.close();
    else if (typeof move === 'string')
      for (const timer of clock.pending(move)) earlier.has(timer) || clock.fire(timer);
    else if (move instanceof Uint8Array) socket.providerEnd.send(move);
    else socket.providerEnd.send(encodeFrame(setup.encoding, move, stage.limits.maxDepth));
    socket.deliver('host');
    await settle();
  }
  while (socket.deliver('provider'));
  const last = heard.at(-1);
  if (how !== 'same_registration') stage.expect('resume', `how accept ends for ${how}`, refusal, code);
  if (how !== 'hang_up')
    stage.expect(
      'resume',
      `the last word to ${how}`,
      [last?.kind, last?.code, hasHole(last?.message)],
      ['link.close', code, false],
    );
  if (socket.isAlive) stage.flag('nothing-left', `the socket of ${how} was left open`);
}
