// The second act: a form is open, its host is killed and comes back, and the same form is answered.
import { SessionClient } from 'capbroker/client';
import { connectProvider, defineTool } from 'capbroker/provider';
import { type AnswerInput, type Form, inert } from '#protocol';
import { HostLives } from './host-lives.js';

/** What the act saw. */
interface Restart {
  readonly hostPids: readonly (number | undefined)[];
  readonly killedBy: string | undefined;
  readonly formBefore: string;
  readonly formAfter: string;
  readonly result: string;
  readonly runs: number;
}

export type Ask = (
  form: Form,
  context: { readonly signal: AbortSignal },
) => AnswerInput | Promise<AnswerInput>;

interface Audience {
  readonly say: (line: string) => void;
  readonly ask: Ask;
  readonly signal: AbortSignal;
}

const bookingTool = (onRun: () => void) =>
  defineTool({
    name: 'book',
    description: 'Hold a seat, then ask which kind it should be',
    async run(_args, ctx) {
      onRun();
      const options = ['window', 'aisle'].map((value) => ({ value, label: value }));
      const answer = await ctx.ask({
        message: 'A seat is held for you. Which kind should it be?',
        fields: [{ kind: 'single_select', name: 'seat', label: 'Seat', options, default: 'window' }],
      });
      return answer.action === 'accept' ? `Booked: ${answer.values.seat}.` : 'Nothing was booked.';
    },
  });

async function firstFormOf(client: SessionClient, signal: AbortSignal): Promise<string> {
  for await (const event of client.events({ signal })) {
    if (event.type === 'interaction_request') return event.interactionId;
    if (event.type === 'call_ended') break;
  }
  throw new Error('the call ended before it had asked its form');
}

async function play(lives: HostLives, { say, ask, signal }: Audience): Promise<Restart> {
  const { token } = lives;
  let runs = 0;
  const first = await lives.start(signal);
  const tools = [bookingTool(() => runs++)];
  const provider = await connectProvider({ url: first.providers, token, name: 'tickets', tools });
  try {
    say(`A durable host (pid ${first.pid}) keeps its calls in a file. Calling "book" (pid ${process.pid}):`);
    const client = await SessionClient.createOrAttach({ url: first.sessions, token, signal });
    const { callId } = await client.call('book', {}, { signal });
    const formBefore = await firstFormOf(client, signal);
    say(`  The tool is running, and its form ${formBefore} is open.`);

    const killedBy = await lives.kill();
    say(`  The host (pid ${first.pid}) has died of ${killedBy}.`);
    const second = await lives.start(signal);
    const [open] = (await client.snapshot({ signal })).interactions;
    if (!open) throw new Error('the form did not outlive its host');
    const { interactionId: formAfter, form } = open;
    say(`  A new host (pid ${second.pid}) has read the file. Its open form is ${formAfter}.`);

    const answer = await ask(form, { signal });
    await client.answer(formAfter, answer, { signal });
    const { result: outcome, error } = await client.getCall(callId, { wait: true, signal });
    const [block] = outcome?.content ?? [];
    if (block?.type !== 'text') throw new Error(`the call did not complete: ${error?.message}`);
    say(`  The call has its result: ${inert(block.text)}`);
    say(`  Runs of the tool, as its provider counted them: ${runs}.`);
    return { hostPids: [first.pid, second.pid], killedBy, formBefore, formAfter, result: block.text, runs };
  } finally {
    await provider.close();
  }
}

/** Leaves no process or file, however it ends. */
export async function showRestart(audience: Audience): Promise<Restart> {
  const died = new AbortController();
  const signal = AbortSignal.any([audience.signal, died.signal]);
  const lives = new HostLives((error) => died.abort(error));
  try {
    return await play(lives, { ...audience, signal });
  } catch (error) {
    throw signal.reason ?? error;
  } finally {
    await lives.close();
  }
}
