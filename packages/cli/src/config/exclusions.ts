import { offerNearest } from '#host';
import { anyOf, anyQualified } from './names.js';
import type { Exclusion } from './types.js';

/** A warning for each excluded name that is none of a server's tools, and so holds nothing back. */
export function idleExclusions(exclusions: readonly Exclusion[], tools: readonly string[]): string[] {
  return exclusions.flatMap(({ server, name, where }) => {
    const [isBare, isQualified] = [anyOf([name]), anyQualified([name])];
    if (tools.some((tool) => isBare(tool) || isQualified(server, tool))) return [];
    return `${where}: "${name}" matches no tool${offerNearest(name, tools)}.`;
  });
}
