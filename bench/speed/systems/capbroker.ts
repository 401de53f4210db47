import { connectProvider, createHost, defineTool, type ToolResult } from 'capbroker';
import * as z from 'zod';
import { FORM, makeBlob, type System, summary } from '../system.js';

const textOf = ({ content: [block] }: ToolResult) => block?.type === 'text' && block.text;

export function capbroker(transport: 'websocket' | 'stdio'): System {
  return {
    async connect({ answer, tools, startTools }) {
      const host = createHost({
        onInteraction: async (_form, context) => ({ action: 'accept', values: await answer(context) }),
      });
      if (transport === 'stdio') await host.spawn({ name: 'bench', ...tools });
      else await startTools(JSON.stringify(await host.listen()));
      return {
        echo: (text) => host.call('echo', { text }).then(textOf),
        guardedEcho: (text) => host.call('guarded_echo', { text }).then(textOf),
        form: () => host.call('form').then(textOf),
        blob: async () => (await host.call('blob')).content[0]?.data,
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
        defineTool({
          name: 'form',
          async run(_args, ctx) {
            const answer = await ctx.ask(FORM);
            return answer.action === 'accept' ? summary(answer.values) : answer.action;
          },
        }),
      ];
      await connectProvider({ ...JSON.parse(address), name: 'bench', tools });
      return undefined;
    },
  };
}
