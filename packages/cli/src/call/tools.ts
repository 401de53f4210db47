import { ServerClient } from 'capbroker/client';
import { shorten } from '#display';
import { inert } from '#protocol';
import { withStopSignal } from '../stop-signal.js';
import { type TargetFlags, targetOf } from '../target.js';
import { withLocalHost } from './local.js';

async function list(flags: TargetFlags, signal: AbortSignal) {
  const target = targetOf(flags);
  if ('config' in target)
    return withLocalHost({ ...target, verbose: flags.verbose, signal }, async ({ host, problems }) => ({
      tools: host.tools(),
      providers: host.providers(),
      problems,
    }));
  const server = new ServerClient(target);
  return {
    tools: await server.tools({ signal }),
    providers: await server.providers({ signal }),
    problems: [],
  };
}

export async function runTools(flags: TargetFlags & { readonly json?: boolean }): Promise<void> {
  const { tools, providers, problems } = await withStopSignal((signal) => list(flags, signal));
  const refused = providers.flatMap(({ name: provider, refused: own }) =>
    own.map((tool) => ({ provider, ...tool })),
  );
  if (flags.json) process.stdout.write(`${JSON.stringify({ tools, refused })}\n`);
  else {
    const rows = tools.map(({ provider, name, description = '' }) => ({
      name: inert(`${provider}/${name}`),
      about: inert(shorten(description.split('\n')[0] ?? '', 100)),
    }));
    const width = Math.min(48, Math.max(0, ...rows.map(({ name }) => name.length)));
    for (const { name, about } of rows)
      process.stdout.write(`${`${name.padEnd(width)}  ${about}`.trimEnd()}\n`);
    if (rows.length === 0) process.stderr.write('No provider has published a tool.\n');
    for (const { provider, name, reason } of refused)
      process.stderr.write(`${inert(`Refused: ${provider}/${name}: ${reason}`)}\n`);
  }
  if (tools.length === 0 && problems.length > 0) throw new Error('Nothing in the config could be started.');
}
