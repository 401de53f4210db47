// Which tool a name on the command line means.
import { modelSafeName } from 'capbroker/host';
import { hashedPrefix, looksHashed, offerNearest, type ToolName } from '#host';
import type { Logger } from '#protocol';
import { startHost } from '../config/start.js';
import type { Config, Entry } from '../config/types.js';
import { UsageError } from '../usage-error.js';
import type { Subject } from './explanation.js';

/** The tool of a qualified name, if the name and the providers' are enough to tell. */
export function readQualified(given: string, providers: readonly string[]): ToolName | undefined {
  const slash = given.indexOf('/');
  if (slash >= 0) return { provider: given.slice(0, slash), name: given.slice(slash + 1) };
  const joined = providers
    .filter((provider) => given.startsWith(`${provider}__`))
    .map((provider) => ({ provider, name: given.slice(provider.length + 2) }));
  const hashed = providers.map((provider) => ({
    provider,
    name: given.slice(hashedPrefix(provider).length, given.lastIndexOf('_')),
  }));
  return [...joined, ...hashed].find((tool) => modelSafeName(tool) === given) ?? joined[0];
}

/** Whether this may be a hashed name that only its provider's list can undo. */
export const mayBeHashed = (given: string, providers: readonly string[]): boolean =>
  looksHashed(given) && providers.some((provider) => given.startsWith(hashedPrefix(provider)));

/** Starts the entries, only to read their lists. A tool that the config excludes is found if no other has the name. */
export async function lookUp(
  given: string,
  config: Config,
  logger: Logger,
  signal: AbortSignal,
): Promise<Subject> {
  const listed: ToolName[] = [];
  const onListed = ({ name: provider }: Entry, name: string) => listed.push({ provider, name });
  const { host } = await startHost({ config, logger, signal, hasOneSession: true, onListed });
  const tools = host.tools().map(({ provider, name, readOnly = false }) => ({ provider, name, readOnly }));
  await host.close();
  const isIt = (tool: ToolName) => tool.name === given || modelSafeName(tool) === given;
  const found = tools.filter(isIt);
  if (found.length > 1)
    throw new UsageError(
      `More than one provider has ${given}; give one of ${found.map(({ provider, name }) => `${provider}/${name}`).join(', ')}.`,
    );
  const tool = found[0] ?? listed.find(isIt);
  if (tool) return tool;
  const names = tools.map(({ name }) => name);
  throw new UsageError(
    `No provider has a tool "${given}"${offerNearest(given, names)}. For one that joins later, give provider/name.`,
  );
}
