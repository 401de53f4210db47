// The tool that a client means, among those that it is offered. A hidden one is as one that does not exist.
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { modelSafeName } from 'capbroker/host';
import { CapabilityError, clip } from '#protocol';
import type { Viewer } from './options.js';
import type { Setting } from './serving.js';
import { isAlwaysDenied, toolsInSight } from './sight.js';

const SUGGESTIONS = 10;

/** One client's request for a tool. */
export interface Wish extends Viewer {
  /** As the client wrote it. */
  readonly name: string;
  readonly sessionId: string;
}

const refusal = (name: string, why: string) =>
  new ProtocolError(ProtocolErrorCode.InvalidParams, `${clip(name)}: ${why}`);

function noSuchTool(setting: Setting, wish: Wish): ProtocolError {
  const tools = toolsInSight(setting, wish, wish.sessionId);
  const some = tools.slice(0, SUGGESTIONS).map(modelSafeName).join(', ');
  const more = tools.length > SUGGESTIONS ? `, and ${tools.length - SUGGESTIONS} more` : '';
  return refusal(
    wish.name,
    `there is no such tool; ${some ? `the tools are ${some}${more}` : 'none is offered'}`,
  );
}

/** Every tool that the host could take this name for, even one whose provider is down. */
function meaningsOf({ core, options: { host } }: Setting, name: string, sessionId: string) {
  const slash = name.indexOf('/');
  if (slash >= 0) return [{ provider: name.slice(0, slash), name: name.slice(slash + 1) }];
  const providers = new Set([...host.providers(), ...host.health()].map((provider) => provider.name));
  return [...providers]
    .map((provider) => ({ provider, name }))
    .filter((tool) => core.findByModelName(modelSafeName(tool), sessionId) !== undefined);
}

/** A name for the host that can reach no hidden tool. If there is none, the refusal. */
export function nameInSight(setting: Setting, wish: Wish, hostName: string): string | ProtocolError {
  const { sight } = setting.options;
  const meanings = meaningsOf(setting, hostName, wish.sessionId);
  const seen = meanings.filter((tool) => sight?.sees(tool, wish) ?? true);
  const listed = seen.filter((tool) => !isAlwaysDenied(setting, wish, tool));
  if (listed.length === meanings.length) return hostName;
  // With none listed, a denied one is called all the same, so that the host records the denial.
  const [only, ...rivals] = listed.length > 0 ? listed : seen.slice(0, 1);
  if (!only) return noSuchTool(setting, wish);
  if (rivals.length === 0) return `${only.provider}/${only.name}`;
  const names = listed.slice(0, SUGGESTIONS).map(modelSafeName).join(', ');
  return refusal(wish.name, `more than one provider has this tool; call one of ${names}`);
}

/** The host's refusal of an unknown name lists all its tools, by its own names. Throws one that lists the client's. */
export function keepHintsInSight(setting: Setting, wish: Wish, hostName: string, error: unknown): void {
  if (!(error instanceof CapabilityError && error.code === 'unknown_tool')) return;
  const { host } = setting.options;
  const { sessionId } = wish;
  // That refusal says only what has become of the provider.
  const isAway = host
    .health()
    .some(
      ({ name, state }) => hostName.startsWith(`${name}/`) && (state === 'starting' || state === 'failed'),
    );
  if (isAway) return;
  const hidesSome = toolsInSight(setting, wish, sessionId).length < host.tools({ sessionId }).length;
  if (hidesSome || error.message.includes('no such tool; the tools are')) throw noSuchTool(setting, wish);
}
