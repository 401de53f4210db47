// Which tools a rule names. Pure.
import { modelSafeName } from '../model-names.js';
import type { Rule, ToolInfo } from '../types.js';

export type ToolName = Pick<ToolInfo, 'provider' | 'name'>;

export function matcher(glob: string): RegExp {
  const parts = glob.split(/\*+/).map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, 's');
}

/** Whether this could be the hashed form of a `modelSafeName`. */
export const looksHashed = (name: string): boolean => /_[\da-f]{12}$/.test(name);

/** How every hashed name of this provider's begins. */
export const hashedPrefix = (provider: string): string =>
  modelSafeName({ provider, name: '.' }).slice(0, -12);

export interface RuleNames {
  /** The one provider that the rule spells out, if it does. */
  readonly named: string | undefined;
  /** Whether its `tool` can be read as a qualified name of this provider's. */
  qualifies(provider: string): boolean;
  /** `isTaken` says that the host has known a provider which `qualifies`. */
  matches(tool: ToolName, isTaken: boolean): boolean;
}

/** Each way to read a pattern as a provider and a tool. An allow is read only as a call would read it. */
function splitsOf(pattern: string, isAllow: boolean): (readonly [provider: string, tool: string])[] {
  const separator = pattern.includes('/') ? '/' : '__';
  return [...pattern.matchAll(new RegExp(`(?=${separator})`, 'g'))]
    .slice(0, isAllow ? 1 : undefined)
    .map(({ index }) => [pattern.slice(0, index), pattern.slice(index + separator.length)]);
}

export function namesOf({ provider = '*', tool = '*', decision }: Rule): RuleNames {
  const [providers, bare] = [matcher(provider), matcher(tool)];
  const splits = splitsOf(tool, decision === 'allow');
  const readings = splits.map(([owner, name]) => [matcher(owner), matcher(name)] as const);
  const isHashed = looksHashed(tool);
  const qualifies = (name: string) =>
    readings.some(([owners]) => owners.test(name)) || (isHashed && tool.startsWith(hashedPrefix(name)));
  // Any provider could call a tool `files/read`, to gain what was meant for `files`.
  const isGuarded = decision === 'allow' && provider === '*';
  return {
    named: [provider, splits[0]?.[0]].find((name) => name && !name.includes('*')),
    qualifies,
    matches: (given, isTaken) =>
      providers.test(given.provider) &&
      (readings.some(([owners, names]) => owners.test(given.provider) && names.test(given.name)) ||
        (isHashed && modelSafeName(given) === tool) ||
        (bare.test(given.name) && !(isGuarded && isTaken && !qualifies(given.provider)))),
  };
}
