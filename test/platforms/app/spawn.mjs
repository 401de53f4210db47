import assert from 'node:assert/strict';
import { createHost } from 'capbroker';

const [command, ...flags] = process.argv.slice(2);
const child = { command, args: [...flags, 'child.mjs'] };
const host = createHost();
// Closing would take all of stopMs if the child did not exit by itself.
await host.spawn({ ...child, name: 'p', stopMs: 600_000 });
const length = 3_000_000;
assert.equal((await host.call('p/bytes', { length })).content[0].data.length, length);
await assert.rejects(host.call('p/crash'), { code: 'outcome_unknown', message: /exited with code 7/ });
await host.spawn({ ...child, name: 'q', env: { TIMER: '1' } });
await host.waitForTool('p/pid');
const results = await Promise.all([host.call('p/pid'), host.call('q/pid')]);
await host.close();
for (const { structuredContent } of results) assert.throws(() => process.kill(structuredContent.pid, 0));
console.log('done');
