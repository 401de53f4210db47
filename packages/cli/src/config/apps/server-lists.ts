// The lists of allowed and denied servers that Claude Code and VS Code share.
import * as z from 'zod';
import { matcher } from '#host';
import { filling } from '../names.js';
import type { Restriction, Setting, Settings } from '../restriction.js';
import { names, text } from '../settings.js';
import type { Program, Remote } from '../types.js';
import { braces, fromHome, type Variables } from '../variables.js';

const itemSchema = z.union(
  [
    text.transform((serverName) => ({ serverName })),
    z.strictObject({ serverName: text }),
    z.strictObject({ serverUrl: text }),
    z.strictObject({ serverCommand: names }),
  ],
  'must have one of "serverName", "serverUrl" and "serverCommand"',
);
type Item = z.output<typeof itemSchema>;

/** Host and path are matched apart, so that a `*` in the host cannot reach into the path. */
function isAt(pattern: string, url: string): boolean {
  const partsOf = (address: string) => {
    const [, origin = '', path] = /^((?:[^/]*\/\/)?[^/]*)(.*)$/s.exec(address) ?? [];
    return { origin: origin.toLowerCase().replace(/\.(?=$|:\d+$)/, ''), path };
  };
  const [wanted, given] = [partsOf(pattern), partsOf(new URL(url).href)];
  return matcher(wanted.origin).test(given.origin) && matcher(wanted.path || '*').test(given.path ?? '');
}

type List = Pick<Setting<Item[]>, 'where' | 'value'>;

/** The lists at these paths, with their variables filled in. */
export function serverLists(
  settings: Settings,
  variables: Variables,
  paths: string | string[],
): Setting<Item[]>[] {
  const fill = (written: string) => fromHome(braces(written, variables, []), variables.home);
  const filled = (item: Item): Item => {
    if ('serverUrl' in item) return { serverUrl: fill(item.serverUrl) };
    if ('serverCommand' in item) return { serverCommand: item.serverCommand.map(fill) };
    return { serverName: filling(variables)(item.serverName) };
  };
  return settings.at(paths, z.array(itemSchema.transform(filled), 'must be a list'));
}

function matches(item: Item, server: string, target: Program | Remote): boolean {
  if ('serverName' in item) return item.serverName === server;
  if ('serverUrl' in item) return 'url' in target && isAt(item.serverUrl, target.url);
  return 'command' in target && item.serverCommand.join('\0') === [target.command, ...target.args].join('\0');
}

export const denying = ({ where, value: items }: List): Restriction => ({
  where,
  stopsTarget: (...server) => items.some((item) => matches(item, ...server)),
});

export const allowing = ({ where, value: items }: List): Restriction => ({
  where,
  // Anyone can choose a name, so it counts only where no address or command is listed.
  stopsTarget(server, target) {
    const strict = items.filter((item) => ('url' in target ? 'serverUrl' : 'serverCommand') in item);
    return !(strict.length > 0 ? strict : items).some((item) => matches(item, server, target));
  },
});
