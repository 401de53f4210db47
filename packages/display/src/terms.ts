import { inert } from '#protocol';

/** What is known of why a call waits for permission. */
export interface Terms {
  readonly caller?: string | { readonly id: string };
  readonly approvers?: readonly string[];
  readonly reason?: string;
}

/** Where a rule's condition begins, or a note that one could not be evaluated. */
const REMARKS = / when |; (?:its|the) condition /;

const named = (kind: string, pattern: string) =>
  pattern === '*'
    ? `every ${kind}`
    : `${pattern.includes('*') ? `every ${kind} like` : `the ${kind}`} "${pattern}"`;

/** What a rule names, from the host's short form of it, such as `files/write_*`. Undefined if it is not one. */
function subjectOf(names: string): string | undefined {
  const [, kind, offered, offerer] = /^(resource|prompt) (.+?)(?: of (.+))?$/s.exec(names) ?? [];
  const [, owner, tool] = /^(.+?)\/(.+)$/s.exec(names) ?? /^(.+?)__(.+)$/s.exec(names) ?? [];
  const [name, provider = '*'] = kind ? [offered, offerer] : [tool, owner];
  if (name === undefined || names.startsWith('the condition of ')) return undefined;
  return `${named(kind ?? 'tool', name)}${provider === '*' ? '' : ` of ${named('provider', provider)}`}`;
}

/** The host gives a mode's name, or a rule in short, which is also how the audit trail stores it. */
function inWords(reason: string): string {
  const [names = ''] = reason.split(REMARKS, 1);
  const remarks = reason.slice(names.length);
  if (names === 'ask') return `this session is set to ask before every call${remarks}`;
  const subject = subjectOf(names);
  return subject ? `a rule requires approval for ${subject}${remarks}` : reason;
}

/** Spelt out, since importing `SERVER_TOKEN` would bring zod, and its `eval`, into the web element. */
const SERVER_TOKEN_ID = 'server-token';

/** An id, unless it is that of the server's own token, which names nobody. */
export const personOf = (id: string | undefined) => (id === SERVER_TOKEN_ID ? undefined : id);

/** Who asked, why permission is needed and who may give it: an inert line for each that is known. */
export function termsOf({ caller, approvers, reason }: Terms): string[] {
  const person = personOf(typeof caller === 'string' ? caller : caller?.id);
  return [
    person && `Asked by ${person}`,
    reason && `Why it asks: ${inWords(reason)}`,
    approvers && `Needs the approval of ${approvers.join(' or ')}`,
  ].flatMap((line) => (line ? inert(line) : []));
}
