// A CommonJS project, as most Electron apps are.
import assert from 'node:assert/strict';
import { createHost } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { serveSessions } from 'capbroker/session';

async function main(): Promise<void> {
  const host = createHost();
  // @ts-expect-error The types are real.
  host.nothing;
  const server = await serveSessions({ host });
  assert.equal((await SessionClient.createOrAttach(server)).attached, false);
  await server.close();
  await host.close();
}
void main();
