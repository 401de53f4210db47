import { parseArgs } from 'node:util';
import { connectProvider } from 'capbroker';
import { fixtureTools } from './tools.js';

const { url, json } = parseArgs({ options: { url: { type: 'string' }, json: { type: 'boolean' } } }).values;

await connectProvider({
  name: 'fixture',
  tools: fixtureTools(),
  encoding: json ? 'json' : 'cbor',
  url,
  token: url && process.env.CAPBROKER_TOKEN,
});
