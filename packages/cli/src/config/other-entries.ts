import { type ConfigDocument, Flaw, membersOf } from './document.js';
import { limitsOf, switchOf, writtenEntry } from './entry.js';
import type { Fill } from './names.js';
import type { Restriction, Scope } from './restriction.js';
import { sandboxKeyOf } from './sandbox.js';
import { sectionsOf } from './sections.js';

type Member = ReturnType<typeof membersOf>[number];

function restrictionOf(document: ConfigDocument, section: string, member: Member, fill: Fill): Restriction {
  const { key, value } = member;
  const label = section ? `${section}.${key}` : key;
  const isIt = (server: string) => server === key;
  const placeOf = (path: Flaw['path']) => `${document.locate(value, path)}: ${[label, ...path].join('.')}`;
  try {
    const entry = writtenEntry(document, value);
    const off = switchOf(entry);
    if (off) return { where: placeOf([off]), stopsName: isIt };
    const confining = sandboxKeyOf(entry);
    if (confining) throw new Flaw([confining], 'a sandbox is read only from the file that you name');
    const judge = limitsOf('mcp', entry, fill);
    return {
      where: placeOf([]),
      judge: judge && ((server, tool) => (isIt(server) ? judge(server, tool) : undefined)),
    };
  } catch (error) {
    if (!(error instanceof Flaw)) throw error;
    return {
      where: placeOf(error.path),
      lacking: `that cannot be applied: ${error.message}`,
      stopsName: isIt,
    };
  }
}

/** Apps merge a project's file with the user's, so an entry in another file restricts the server of its name. */
export const restrictionsOfEntries = ({ document, node }: Scope, fill: Fill): Restriction[] =>
  sectionsOf(node)
    .filter(({ kind }) => kind === 'mcp')
    .flatMap(({ label, node }) =>
      membersOf(node).map((member) => restrictionOf(document, label, member, fill)),
    );
