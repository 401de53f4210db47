import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Host, ToolResult } from 'capbroker';
import * as z from 'zod';
import { FORM, makeBlob, makeRows, type System, summary } from '../system.js';

/** How it differs from a host with every default, and a child on standard input and output. */
export interface Setting {
  readonly overSocket?: boolean;
  readonly encoding?: 'json';
  readonly admission?: 'immediate';
  /** Calls are kept in a session on a file, and made by its client or by the host. */
  readonly session?: 'client' | 'host';
}

type Call = (name: string, args?: object) => Promise<ToolResult>;

const textOf = ({ content: [block] }: ToolResult) => block?.type === 'text' && block.text;

async function inSession(host: Host, by: Setting['session']): Promise<Call> {
  const { openSessions } = await import('capbroker/session');
  const folder = mkdtempSync(join(tmpdir(), 'capbroker-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  const sessions = await openSessions({ host, store: join(folder, 'sessions.db') });
  const client = await sessions.session('bench');
  return (name, args) =>
    by === 'client' ? client.run(name, args) : host.call(name, args, { sessionId: 'bench' });
}

export function capbroker(
  { connectProvider, createHost, defineTool }: typeof import('capbroker'),
  { overSocket, encoding, session, ...options }: Setting,
): System {
  return {
    async connect({ answer, tools, startTools }) {
      const host = createHost({
        ...options,
        onInteraction: async (_form, context) => ({ action: 'accept', values: await answer(context) }),
      });
      if (overSocket) await startTools(JSON.stringify(await host.listen()));
      else await host.spawn({ name: 'bench', ...tools });
      const call: Call = session ? await inSession(host, session) : (name, args) => host.call(name, args);
      return {
        echo: (text) => call('echo', { text }).then(textOf),
        guardedEcho: (text) => call('guarded_echo', { text }).then(textOf),
        form: () => call('form').then(textOf),
        blob: async () => (await call('blob')).content[0]?.data,
        table: async () => (await call('table')).structuredContent,
        close: () => host.close(),
      };
    },

    async serve(address = '{}') {
      const input = z.object({ text: z.string() });
      const blob = makeBlob();
      const tools = [
        defineTool({ name: 'echo', input, readOnly: true, run: ({ text }) => text }),
        defineTool({ name: 'guarded_echo', input, run: ({ text }) => text }),
        defineTool({ name: 'blob', run: () => blob }),
        defineTool({ name: 'table', run: () => ({ rows: makeRows() }) }),
        defineTool({
          name: 'form',
          async run(_args, ctx) {
            const answer = await ctx.ask(FORM);
            return answer.action === 'accept' ? summary(answer.values) : answer.action;
          },
        }),
      ];
      await connectProvider({ ...JSON.parse(address), name: 'bench', tools, encoding });
      return undefined;
    },
  };
}
