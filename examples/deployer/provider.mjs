// A provider for `capbroker serve --config capbroker.json`. It deploys nothing.
import { connectProvider, defineTool } from 'capbroker';
import * as z from 'zod';

const deploy = defineTool({
  name: 'deploy',
  description: 'Pretend to deploy a service, after asking where',
  input: z.object({ service: z.string().describe('Which service to deploy') }),
  async run({ service }, ctx) {
    const answer = await ctx.ask({
      message: `Deploy ${service} where?`,
      schema: z.object({
        target: z.enum(['staging', 'production']).meta({ title: 'Target' }),
        replicas: z.int().min(1).max(20).default(2).meta({ title: 'Replicas' }),
      }),
    });
    if (answer.action !== 'accept') return 'Skipped';
    const { target, replicas } = answer.values;
    for (let current = 1; current <= replicas; current++) ctx.progress({ current, total: replicas });
    return { service, target };
  },
});

await connectProvider({ name: 'deployer', tools: [deploy] });
