import { providerNameSchema } from '#protocol';
import { type ConfigDocument, check, membersOf } from './document.js';
import { readEntry, unusedKeys } from './entry.js';
import type { Section } from './sections.js';
import type { Config, Entry } from './types.js';
import type { Variables } from './variables.js';

/** VS Code's gallery names a server `owner/name`, and a slash would split a tool's qualified name. */
const providerNameOf = (key: string) => check(providerNameSchema, key.trim().replaceAll('/', '-'));

const isComment = (key: string) => /^(\/\/|#|[$_]comment|\$schema)/.test(key);

/** Reads every entry by itself, so that a broken one costs no other. */
export async function readEntries(
  document: ConfigDocument,
  sections: readonly Section[],
  variables: Variables,
): Promise<Pick<Config, 'entries' | 'problems' | 'warnings'>> {
  const entries = new Map<string, Entry>();
  const problems: string[] = [];
  const warnings: string[] = [];
  for (const { kind, label: section, node } of sections) {
    if (node.type !== 'object' && node.type !== 'null')
      problems.push(`${document.locate(node)}: ${section}: must be an object, with a key for each entry.`);
    for (const { key, value } of membersOf(node).filter((member) => !isComment(member.key))) {
      const label = section ? `${section}.${key}` : key;
      const where = `${document.locate(value)}: ${label}`;
      try {
        const written = document.read(value, { numbersAsText: true });
        const launch = await readEntry(kind, written, variables);
        if (!launch) continue;
        const name = providerNameOf(key);
        const earlier = entries.get(name);
        if (earlier)
          problems.push(`${earlier.where}: a later entry has the same name. This one is left out.`);
        entries.set(name, { ...launch, name, where });
        for (const unused of unusedKeys(written))
          warnings.push(`${document.locate(value, [unused])}: ${label}: "${unused}" has no effect here.`);
      } catch (error) {
        problems.push(`${document.describe(value, label, error)}. This entry is left out.`);
      }
    }
  }
  return { entries: [...entries.values()], problems, warnings };
}
