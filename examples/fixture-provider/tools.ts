import { defineTool, NotBegunError, type Tool } from 'capbroker';
import * as z from 'zod';

const form = {
  message: 'Say a word',
  fields: [{ kind: 'string', name: 'word', label: 'Word', required: true }],
} as const;
const size = z.int().nonnegative();
const PIECE_BYTES = 64 * 1024;

const pattern = (from: number, length: number) => new Uint8Array(length).map((_, at) => (from + at) % 251);

/** The fixture tools of protocol/conformance.md, with counters of their own. */
export function fixtureTools(): Tool[] {
  const counters = new Map<string, number>();
  const count = (key: string, add: number) => {
    counters.set(key, (counters.get(key) ?? 0) + add);
    return { count: counters.get(key) };
  };
  return [
    defineTool({
      name: 'echo',
      input: { type: 'object', required: ['value'] },
      readOnly: true,
      run: ({ value }) => ({ value }),
    }),
    defineTool({
      name: 'count',
      input: z.object({ key: z.string(), add: z.int() }),
      run: ({ key, add }) => count(key, add),
    }),
    defineTool({
      name: 'fail',
      input: z.object({ message: z.string() }),
      run({ message }) {
        throw new Error(message);
      },
    }),
    defineTool({
      name: 'wait',
      input: z.object({ key: z.string() }),
      async run({ key }, { progress, signal }) {
        progress({ current: 0, total: 1 });
        await new Promise((resolve) => signal.addEventListener('abort', resolve));
        count(key, 1);
      },
    }),
    defineTool({
      name: 'ask',
      input: z.object({ forms: size }),
      async run({ forms }, { ask }) {
        const answers = [];
        while (answers.length < forms) answers.push(await ask(form));
        return { answers };
      },
    }),
    defineTool({
      name: 'withdraw',
      async run(_args, { ask }) {
        const withdrawal = new AbortController();
        const first = ask(form, { signal: withdrawal.signal });
        withdrawal.abort();
        await Promise.allSettled([first]);
        return { answers: [await ask(form)] };
      },
    }),
    defineTool({ name: 'bytes', input: z.object({ length: size }), run: ({ length }) => pattern(0, length) }),
    defineTool({
      name: 'stream',
      input: z.object({ length: size }),
      async *run({ length }) {
        for (let at = 0; at < length; at += PIECE_BYTES)
          yield pattern(at, Math.min(PIECE_BYTES, length - at));
      },
    }),
    defineTool({
      name: 'swap_keys',
      input: z.object({ value: z.record(z.string(), z.string()) }),
      run: ({ value }) => ({
        value: Object.fromEntries(Object.entries(value).map(([key, text]) => [text, key])),
      }),
    }),
    defineTool({
      name: 'repeat_text',
      input: z.object({
        text: z.string(),
        times: size,
        into: z.enum(['result', 'failure', 'progress', 'form']),
      }),
      async run({ text, times, into }, { ask, progress }) {
        const message = text.repeat(times);
        if (into === 'result') return { value: message };
        if (into === 'failure') throw new Error(message);
        if (into === 'progress') progress({ message });
        else await ask({ ...form, message });
        return {};
      },
    }),
    defineTool({
      name: 'wait_for_answer',
      input: z.object({ key: z.string() }),
      run: ({ key }, { ask }) => ask(form).finally(() => count(key, 1)),
    }),
    defineTool({
      name: 'wait_for_credit',
      input: z.object({ key: z.string() }),
      async *run({ key }) {
        try {
          for (;;) yield pattern(0, 251);
        } finally {
          count(key, 1);
        }
      },
    }),
    defineTool({
      name: 'stream_and_fail',
      input: z.object({ length: size }),
      async *run({ length }) {
        yield pattern(0, length);
        throw new Error('The stream broke.');
      },
    }),
    defineTool({
      name: 'refuse',
      input: z.object({ message: z.string(), forms: size }),
      async run({ message, forms }, { ask, progress }) {
        progress({ message: 'Getting ready' });
        for (let asked = 0; asked < forms; asked++) await ask(form);
        throw new NotBegunError(message);
      },
    }),
    defineTool({
      name: 'ask_secret',
      meta: { 'example.com/kind': 'form' },
      async run(_args, { ask }) {
        const fields = [
          { kind: 'string', name: 'word', label: 'Word', required: true, secret: true },
        ] as const;
        return { answers: [await ask({ message: 'Say a secret word.', fields })] };
      },
    }),
    defineTool({
      name: 'stream_and_refuse',
      input: z.object({ message: z.string() }),
      async *run({ message }) {
        yield pattern(0, 0);
        throw new NotBegunError(message);
      },
    }),
  ];
}
