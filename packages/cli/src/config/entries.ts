import { providerNameSchema } from '#protocol';
import { type ConfigDocument, check, Flaw, membersOf } from './document.js';
import { type Reading, readEntry, switchOf, writtenEntry } from './entry.js';
import { plainName } from './names.js';
import { grant } from './patience.js';
import type { Dialect } from './program.js';
import type { Restriction } from './restriction.js';
import type { Section } from './sections.js';
import type { Config, Entry, Launch } from './types.js';

const isComment = (key: string) => /^(\/\/|#|[$_]comment|\$schema)/.test(key);

/** The launch, with what its entry and the settings around it say of each tool. The strictest stands. */
function restricted(
  { launch, judge: own }: Reading,
  key: string,
  restrictions: readonly Restriction[],
): Launch {
  const judges = [own, ...restrictions.map(({ judge }) => judge)].filter((judge) => judge !== undefined);
  if (launch.kind !== 'mcp' || judges.length === 0) return launch;
  return {
    ...launch,
    filterTools: (tool) => !judges.some((judge) => judge(key, tool) === 'deny'),
    asksFirst: (tool) => judges.some((judge) => judge(key, tool) === 'ask'),
  };
}

/** Each section's members, less those that an overriding section has too, even if it has them switched off. */
function standing(sections: readonly Section[]) {
  const overridden = new Set(
    sections.flatMap(({ overrides, node }) => (overrides ? membersOf(node).map(({ key }) => key) : [])),
  );
  return sections.flatMap(({ kind, label, node, overrides }) =>
    membersOf(node)
      .filter(({ key }) => !isComment(key) && (overrides || !overridden.has(key)))
      .map(({ key, value }) => ({ kind, key, value, label: label ? `${label}.${key}` : key })),
  );
}

interface Entries extends Pick<Config, 'entries' | 'problems' | 'warnings'> {
  /** How many are written down, whether or not they start. */
  readonly count: number;
}

/** Reads every entry by itself, so that a broken one costs no other. */
export async function readEntries(
  document: ConfigDocument,
  sections: readonly Section[],
  dialect: Dialect,
  restrictions: readonly Restriction[],
  hostTimeoutMs: number | undefined,
): Promise<Entries> {
  const entries = new Map<string, Entry>();
  const warnings: string[] = [];
  const problems = sections
    .filter(({ node }) => node.type !== 'object' && node.type !== 'null')
    .map(
      ({ node, label }) =>
        `${document.locate(node)}: ${label}: must be an object, with a key for each entry.`,
    );
  const members = standing(sections);
  for (const { kind, key, value, label } of members) {
    const where = `${document.locate(value)}: ${label}`;
    const isStopped = (stops: (restriction: Restriction) => boolean | undefined) => {
      const found = restrictions.find((each) => (kind === 'mcp' || each.holdsProviders) && stops(each));
      if (found?.lacking) throw new Flaw([], `is subject to ${found.where}, and ${found.lacking}`);
      if (found) warnings.push(`${where}: is not started, because of ${found.where}.`);
      return found !== undefined;
    };
    // Whether or not this one starts, it is the last word on its name.
    const earlier = entries.get(plainName(key));
    if (earlier) problems.push(`${earlier.where}: a later entry has the same name. This one is left out.`);
    entries.delete(plainName(key));
    try {
      const written = writtenEntry(document, value);
      // By name first, so that a server that is switched off needs none of its variables.
      if (switchOf(written) || isStopped(({ stopsName }) => stopsName?.(key))) continue;
      const reading = await readEntry(kind, written, dialect);
      if (isStopped(({ stopsTarget }) => stopsTarget?.(key, reading.launch.target))) continue;
      const name = check(providerNameSchema, plainName(key));
      const { limits, unmet } = grant(reading.wishes, hostTimeoutMs);
      const exclusions = reading.excluded.map(({ name, path }) => ({
        server: key,
        name,
        where: `${document.locate(value, path)}: ${label}.${path[0]}`,
      }));
      entries.set(name, {
        ...restricted(reading, key, restrictions),
        ...(kind === 'mcp' && limits),
        ...(exclusions.length > 0 && { exclusions }),
        name,
        where,
      });
      if (reading.caveat) warnings.push(`${where}: ${reading.caveat}`);
      for (const { key, why } of unmet)
        warnings.push(`${document.locate(value, [key])}: ${label}: "${key}" has no effect here. ${why}`);
      for (const path of reading.unused)
        warnings.push(`${document.locate(value, path)}: ${label}: "${path.join('.')}" has no effect here.`);
    } catch (error) {
      problems.push(`${document.describe(value, label, error)}. This entry is left out.`);
    }
  }
  return { entries: [...entries.values()], problems, warnings, count: members.length };
}
