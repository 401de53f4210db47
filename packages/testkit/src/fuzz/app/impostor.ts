import { connectProvider, type Provider } from 'capbroker/provider';
import { ConnectionError, decodeMessage, encodeFrame, PROTOCOL_VERSION, type RawFrame } from '#protocol';
import { ManualClock } from '../../manual-clock.js';
import { settle } from '../../settle.js';
import { SimulatedLink } from '../../simulated-link.js';
import type { Dice } from '../dice.js';
import { hasHole } from '../holes.js';
import type { Stage } from './stage.js';

const WELCOME = {
  kind: 'link.welcome',
  version: PROTOCOL_VERSION,
  linkId: 'link',
  name: 'p',
  features: ['resume'],
  limits: { ofLaterHosts: 1 },
};
/** Refusals that trying again cannot mend. */
const FINAL = ['unauthorized', 'forbidden', 'unsupported_version', 'name_taken', 'replaced', 'bad_address'];
const MOST_DIALS = 6;

type Reception = 'welcome' | 'silence' | 'no answer' | 'unreachable' | RawFrame;

/** How a host may meet a provider's dial, and the code of the failure that it makes. */
function receptionOf(dice: Dice): [Reception, string] {
  const code = dice.pick([...FINAL, 'host_error', 'closed', 'stale_attempt']);
  return dice.pick<[Reception, string]>([
    [{ kind: 'link.close', code, message: 'not now' }, code],
    [{ kind: 'link.close', code, message: 'not now' }, code],
    [{ ...WELCOME, linkId: 7 }, 'protocol_violation'],
    [{ ...WELCOME, limits: { chunkBytes: 0 } }, 'protocol_violation'],
    [{ ...WELCOME, resumed: { received: 99 } }, 'connection_lost'],
    ['silence', 'handshake_timeout'],
    ['no answer', 'handshake_timeout'],
    ['unreachable', 'unreachable'],
  ]);
}

/** The real SDK, facing a host that is played by hand. */
class Visit {
  readonly clock = new ManualClock();
  readonly heard: RawFrame[] = [];
  socket: SimulatedLink | undefined;
  provider: Provider | undefined;
  stopped: unknown;
  runs = 0;
  #reception: Reception = 'welcome';
  /** Answers a dial that the provider has given up on. */
  #answerLate = () => {};
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  start(reconnect: boolean): void {
    const run = () => void this.runs++;
    const stop = (reason: unknown) => {
      this.stopped =
        reason instanceof ConnectionError && !hasHole(reason.message) ? reason.code : `${reason}`;
    };
    const log = (line: string) => hasHole(line) && this.#stage.flag('true-account', `"${line}" was logged`);
    connectProvider({
      name: 'p',
      token: 'secret',
      reconnect,
      tools: [{ name: 'act', run }],
      services: [{ serviceId: 's', version: '1', methods: { run } }],
      dial: () => this.#dial(),
      logger: { debug: log, info: log, warn: log, error: log },
      scheduleTimeout: this.clock.scheduleTimeout,
      now: this.clock.now,
    }).then((provider) => {
      this.provider = provider;
      return provider.closed.then(stop);
    }, stop);
  }

  /** Meets the dial that `begin` causes. */
  async receive(reception: Reception, begin: () => void): Promise<void> {
    this.#reception = reception;
    this.heard.length = 0;
    begin();
    await this.say();
    if (typeof reception === 'object') await this.say(reception);
    else if (reception === 'welcome') await this.say(WELCOME);
    else for (const timer of this.clock.pending('handshake')) this.clock.fire(timer);
    this.#answerLate();
    await this.say();
    const { registrationId } = this.heard.at(-1) ?? { kind: '' };
    if (reception === 'welcome')
      await this.say({ kind: 'client.capability.registered', registrationId, refused: [] });
    else if (this.socket?.isAlive)
      this.#stage.flag('nothing-left', 'a provider kept a socket that had failed');
  }

  async say(frame?: RawFrame): Promise<void> {
    const { setup, limits } = this.#stage;
    if (frame) this.socket?.hostEnd.send(encodeFrame(setup.encoding, frame, limits.maxDepth));
    do await settle();
    while (this.socket?.deliver('provider') || this.socket?.deliver('host'));
  }

  #dial() {
    const { setup, limits } = this.#stage;
    if (this.#reception === 'unreachable') throw new Error('there is no way there');
    const socket = new SimulatedLink({ encoding: setup.encoding, hold: true });
    this.socket = socket;
    socket.hostEnd.listen({
      message: (bytes) => this.heard.push(...decodeMessage(setup.encoding, bytes, limits.maxDepth)),
      closed() {},
    });
    if (this.#reception !== 'no answer') return socket.providerEnd;
    return new Promise<typeof socket.providerEnd>((resolve) => {
      this.#answerLate = () => resolve(socket.providerEnd);
    });
  }
}

/** Frames that no host of ours sends. The provider must refuse or ignore each, and run a tool at most once. */
async function pester(stage: Stage, visit: Visit, dice: Dice): Promise<void> {
  const about = (kind: string, more = {}) => ({
    kind: `client.capability.${kind}`,
    invocationId: 'i',
    ...more,
  });
  const call = about('call', { registrationId: '1', offerId: 'default', tool: 'act' });
  const method = about('service_call', { registrationId: '1', serviceId: 's', version: '1', method: 'run' });
  const admitted = about('admitted');
  const strays = [
    admitted,
    about('cancel'),
    about('credit', { chunks: 1 }),
    about('release'),
    about('of_later_hosts'),
    about('interaction_result', { interactionId: '1', result: { action: 'cancel' } }),
  ];
  const scripts: [RawFrame[], string[]][] = [
    [[{ ...call, tool: 'other' }, admitted], ['rejected unknown_tool']],
    [[{ ...call, registrationId: '9' }, admitted], ['rejected unknown_tool']],
    [[{ ...method, method: 'toString' }, admitted], ['rejected unknown_tool']],
    [[{ ...method, version: '2' }, admitted], ['rejected unknown_tool']],
    [[{ ...call, args: 7 }, admitted], ['rejected invalid_arguments']],
    [
      [call, call, admitted, admitted, call],
      ['accepted', 'result'],
    ],
    [
      [method, ...strays.slice(2, 3), ...strays.slice(4), admitted],
      ['accepted', 'result'],
    ],
    [[call, about('cancel'), admitted], ['accepted']],
    [[...strays, { kind: 'client.capability.registered', registrationId: '9', refused: [] }], []],
    [
      [{ kind: 'link.ping' }, { kind: 'link.ping' }],
      ['pong', 'pong'],
    ],
    [[about('credit', { chunks: 'many' })], ['close protocol_violation']],
  ];
  const [frames, due] = dice.pick(scripts);
  visit.heard.length = 0;
  for (const frame of frames) await visit.say(frame);
  const replies = visit.heard.filter(({ kind }) => kind !== 'link.ack');
  const told = replies.map(({ kind, code }) => [kind.split('.').at(-1), code].join(' ').trim());
  stage.expect('frames', `the reply to ${frames.map(({ kind }) => kind)}`, told, due);
  stage.expect('runs-once', 'how often the tool ran', visit.runs, Number(due.includes('result')));
  if (replies.some(({ code, message }) => code && hasHole(message)))
    stage.flag('frames', 'a provider refused, and did not say why');
}

/** A provider meets a host that refuses it, stalls, or talks nonsense. It must try again exactly when that may help. */
export async function meetImpostor(stage: Stage, dice: Dice): Promise<void> {
  const visit = new Visit(stage);
  const { clock } = visit;
  const reconnect = !dice.oneIn(5);
  const [reception, failure]: [Reception, string?] = dice.oneIn(4) ? receptionOf(dice) : ['welcome'];
  let due = failure;
  await visit.receive(reception, () => visit.start(reconnect));
  if (visit.heard[0]) stage.expect('frames', 'the token in a hello', visit.heard[0].token, 'secret');
  if (!due) {
    await pester(stage, visit, dice);
    const isBroken = visit.heard.some(({ kind }) => kind === 'link.close');
    visit.socket?.cut();
    await settle();
    if (!reconnect) due = isBroken ? 'protocol_violation' : 'connection_lost';
  }
  for (let dials = 0; !due && dials < MOST_DIALS && !dice.oneIn(5); dials++) {
    const [retry, ...others] = clock.pending('reconnect');
    const most = 20 * 2 ** dials;
    if (!retry || others.length > 0 || retry.ms < most / 2 || retry.ms > most) {
      stage.flag(
        'timer',
        `retry ${dials + 1} is due in ${retry?.ms} ms, not ${most / 2} to ${most}, or is not alone`,
      );
      break;
    }
    const [next, code] = receptionOf(dice);
    await visit.receive(next, () => clock.fire(retry));
    if (FINAL.includes(code)) due = code;
  }
  stage.expect('resume', 'why a provider stopped', visit.stopped, due);
  void visit.provider?.[Symbol.asyncDispose]();
  await visit.say();
  stage.expect('resume', 'why a provider stopped', visit.stopped, due ?? 'closed');
  stage.expect('nothing-left', "a stopped provider's timers", clock.pending(), []);
}
