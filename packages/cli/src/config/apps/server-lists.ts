// The lists of allowed and denied servers that Claude Code and VS Code share.
import * as z from 'zod';
import { matcher } from '#host';
import { messageOf } from '#protocol';
import { UsageError } from '../../usage-error.js';
import type { Restriction, Settings } from '../restriction.js';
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

export function serverLists(
  settings: Settings,
  variables: Variables,
  allowed: string,
  denied: string,
): Restriction[] {
  const read = (path: string) =>
    settings.at(path, z.array(itemSchema, 'must be a list')).map(({ where, value }) => {
      const fill = (written: string) => {
        try {
          return fromHome(braces(written, variables, []), variables.home);
        } catch (error) {
          throw new UsageError(`${where}: ${messageOf(error)}.`);
        }
      };
      const filled = value.map((item): Item => {
        if ('serverUrl' in item) return { serverUrl: fill(item.serverUrl) };
        return 'serverCommand' in item ? { serverCommand: item.serverCommand.map(fill) } : item;
      });
      return { where, items: filled };
    });
  const matches = (item: Item, server: string, target: Program | Remote) => {
    if ('serverName' in item) return item.serverName === server;
    if ('serverUrl' in item) return 'url' in target && isAt(item.serverUrl, target.url);
    return (
      'command' in target && item.serverCommand.join('\0') === [target.command, ...target.args].join('\0')
    );
  };
  const denials = read(denied).map(
    ({ where, items }): Restriction => ({
      where,
      stopsTarget: (...server) => items.some((item) => matches(item, ...server)),
    }),
  );
  const lists = read(allowed);
  const [first] = lists;
  if (!first) return denials;
  const items = lists.flatMap((list) => list.items);
  // Anyone can choose a name, so it counts only where no address or command is listed.
  const stopsTarget = (server: string, target: Program | Remote) => {
    const strict = items.filter((item) => ('url' in target ? 'serverUrl' : 'serverCommand') in item);
    return !(strict.length > 0 ? strict : items).some((item) => matches(item, server, target));
  };
  return [...denials, { where: first.where, stopsTarget }];
}
