// The client that MCP's conformance suite runs: a host that calls each tool of the server, and accepts forms untouched.
import { createHost } from 'capbroker';
import { connectMcp } from 'capbroker/mcp';

const host = createHost({ onInteraction: () => ({ action: 'accept' }) });
await connectMcp(host, { name: 'suite', url: process.argv.at(-1) });
for (const { name } of host.tools()) await host.call(name, name === 'add_numbers' ? { a: 5, b: 3 } : {});
await host.close();
