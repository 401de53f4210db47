import { messageOf } from '#protocol';
import { UsageError } from '../usage-error.js';
import { ConfigDocument } from './document.js';
import { parseJson } from './json.js';
import { isMissing, readText } from './text.js';

/** By its name, or, since a pipe or a copy has none to go by, by Codex's table of servers. */
const isToml = (file: string, text: string) =>
  /\.toml$/i.test(file) || /^[ \t]*\[mcp_servers[.\]]/m.test(text);

/** Reads and parses `file`, which messages call `name`. Rejects with a `UsageError`. */
export async function openDocument(file: string, name = file): Promise<ConfigDocument> {
  const text = await readText(file).catch((cause) => {
    throw new UsageError(`The config ${name} cannot be read: ${messageOf(cause)}.`, { cause });
  });
  return new ConfigDocument(
    name,
    text,
    isToml(file, text) ? (await import('./toml.js')).parseToml : parseJson,
  );
}

/** The file, if it exists. One that cannot be read rejects, since it may hold a restriction. */
export const openExisting = (file: string): Promise<ConfigDocument[]> =>
  openDocument(file).then(
    (document) => [document],
    (error) => {
      if (isMissing(error.cause)) return [];
      throw new UsageError(`${messageOf(error)} That file may restrict the servers, so none is started.`);
    },
  );
