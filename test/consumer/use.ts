// Compiled and run against the installed package, outside this repository.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { CapabilityError, connectProvider, createHost, defineTool } from 'capbroker';
import { InvocationBroker } from 'capbroker/broker';
import { z } from 'zod';

const require = createRequire(import.meta.url);
for (const subpath of Object.keys(require('capbroker/package.json').exports)) {
  // `session/ai` and `otel` need optional peers, which are not installed here, and `conditions` exports nothing.
  if (!['./package.json', './session/ai', './otel', './conditions'].includes(subpath))
    assert.notDeepEqual(Object.keys(await import(`capbroker${subpath.slice(1)}`)), []);
}
await assert.rejects(import('capbroker/otel'), /Cannot find package '@opentelemetry\/api'/);
assert.throws(() => createHost({ rules: [{ when: 'nobody == 1', decision: 'deny' }] }), /nobody/);
await createHost({ rules: [{ when: 'args.n == 1', decision: 'deny' }] }).close();
assert.equal(require('capbroker').createHost, createHost);
assert.equal(new InvocationBroker({ senderFor: () => undefined }).size, 0);

const greet = defineTool({
  name: 'greet',
  input: z.object({ name: z.string() }),
  async run(args, ctx) {
    // @ts-expect-error The arguments have the schema's type.
    args.age;
    const answer = await ctx.ask({ message: 'How often?', schema: z.object({ times: z.int().default(2) }) });
    return answer.action === 'accept' ? args.name.repeat(answer.values.times) : 'no';
  },
});
const host = createHost({ onInteraction: async () => ({ action: 'accept', values: {} }) });
const { url, token } = await host.listen();
const provider = await connectProvider({ url, token, name: 'greeter', tools: [greet] });
assert.deepEqual(await host.call('greet', { name: 'ho' }), { content: [{ type: 'text', text: 'hoho' }] });
await assert.rejects(
  host.call('greet', {}),
  (error) => error instanceof CapabilityError && error.ran === 'no',
);
await provider.close();
await host.close();
