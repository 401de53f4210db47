import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { connectProvider, defineTool } from 'capbroker';
import { persist, ServerClient, SessionClient, type SessionEvent } from 'capbroker/client';
import { startCommand } from '../../command.js';
import type { Scenario } from '../scenario.js';

const SESSIONS = 48;

/** All that one session's client was told: events it read, and calls and answers that were acknowledged. */
interface Told {
  readonly client: SessionClient;
  readonly events: SessionEvent[];
  readonly calls: string[];
  readonly answers: string[];
}

/** Calls, answers each call's form, and calls again when it ends. */
async function work({ client, events, calls, answers }: Told, signal: AbortSignal): Promise<void> {
  const call = async () => {
    const callId = `${client.id}-${calls.length}`;
    await persist(() => client.call('ask', {}, { callId }), signal);
    calls.push(callId);
  };
  await call();
  for await (const event of client.events({ signal, reconnectMs: Infinity })) {
    if (event.type === 'sequence_gap') throw new Error(`Session ${client.id} has a gap in its events.`);
    events.push(event);
    if (event.type === 'interaction_request') {
      const { interactionId } = event;
      await client.answer(interactionId, { action: 'accept', values: { code: interactionId } }).then(
        () => answers.push(interactionId),
        () => {},
      );
    }
    if (event.type !== 'call_ended') continue;
    // The provider is a moment behind each restart.
    if (event.error) await sleep(50);
    await call();
  }
}

async function logOf(client: SessionClient): Promise<SessionEvent[]> {
  const { lastEventId } = await client.snapshot();
  const log: SessionEvent[] = [];
  if (lastEventId === 0) return log;
  for await (const event of client.events({ lastEventId: 0 })) {
    if (event.type === 'sequence_gap' || log.push(event) === lastEventId) break;
  }
  return log;
}

/** `capbroker serve` is killed over and over under load, and its store is then held against what clients were told. */
export const restarts: Scenario = {
  name: 'restarts',
  async run({ size, random, scratch, check, figure }) {
    const args = ['serve', '--store', join(scratch, 'sessions.db')];
    let server = await startCommand(args);
    const { url, token } = server;
    const restart = async () => {
      await server.stop('SIGKILL');
      server = await startCommand([...args, '--port', new URL(url).port, `--token=${token}`]);
    };
    const runs = new Map<string | undefined, number>();
    let onRun = () => {};
    const ask = defineTool({
      name: 'ask',
      run(_args, ctx) {
        runs.set(ctx.toolCallId, (runs.get(ctx.toolCallId) ?? 0) + 1);
        onRun();
        return ctx.ask({ message: 'Code?', fields: [{ kind: 'string', name: 'code', label: 'Code' }] });
      },
    });
    const clients = await Promise.all(
      Array.from({ length: SESSIONS }, (_, at) => SessionClient.createOrAttach({ url, token, id: `s${at}` })),
    );
    const told = clients.map((client): Told => ({ client, events: [], calls: [], answers: [] }));
    const stop = new AbortController();
    const working = Promise.all(
      told.map((one) =>
        work(one, stop.signal).catch((error) => stop.signal.aborted || Promise.reject(error)),
      ),
    );

    const kills = Math.ceil(100 * size);
    for (let kill = 0; kill < kills; kill++) {
      const isBusy = new Promise<void>((resolve) => {
        onRun = resolve;
      });
      const provider = await connectProvider({
        ...server.providers,
        name: 'asker',
        tools: [ask],
        reconnect: false,
      });
      await isBusy;
      await sleep(200 + random(500));
      if (kill === kills - 1) stop.abort();
      await Promise.all([restart(), provider.closed]);
    }
    await working;

    const faults = { events: 0, answers: 0, calls: 0, accounts: 0 };
    const outcomes = { completed: 0, no: 0, yes: 0, maybe: 0 };
    for (const { client, events, calls, answers } of told) {
      const log = await logOf(client);
      const answered = new Set(
        log.map(
          (event) =>
            event.type === 'interaction_resolved' &&
            event.answer?.action === 'accept' &&
            event.answer.values.code,
        ),
      );
      const endings = log.filter((event) => event.type === 'call_ended');
      faults.events += events.filter(
        (event, at) => event.id !== at + 1 || !isDeepStrictEqual(event, log[at]),
      ).length;
      faults.answers += answers.filter((id) => !answered.has(id)).length;
      faults.calls += calls.filter((id) => endings.filter(({ callId }) => callId === id).length !== 1).length;
      for (const { callId, error } of endings) {
        const outcome = error ? (error.ran ?? 'maybe') : 'completed';
        outcomes[outcome]++;
        if (!{ completed: [1], yes: [1], no: [0], maybe: [0, 1] }[outcome].includes(runs.get(callId) ?? 0))
          faults.accounts++;
      }
    }
    const total = (key: 'events' | 'calls' | 'answers') =>
      told.reduce((sum, one) => sum + one[key].length, 0);
    for (const key of ['events', 'answers', 'calls'] as const)
      check(
        `no acknowledged ${key} are lost or repeated`,
        faults[key] === 0 && total(key) > 0,
        `${faults[key]} of ${total(key)}`,
      );
    check(
      'every account of a call is true, and none ran twice',
      faults.accounts === 0,
      JSON.stringify(outcomes),
    );
    const { interactions } = await new ServerClient(server).inbox();
    check('no form is left open', interactions.length === 0, interactions.length);
    figure('SIGKILLs', kills);
    await server.stop();
  },
};
