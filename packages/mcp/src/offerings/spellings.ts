// The ways in which a server may read one URI, and whether a rule's pattern covers them. Pure.
import { posix } from 'node:path';
import { matcher, RecentMap } from '#host';

const ALIASES = /^(?:capbroker:\/\/[^/]*\/)+/i;
const PAGE_ALIASES = /^ui:\/\/(?:capbroker\/[^/]*\/)+/i;
/** Some servers decode what a layer before them has decoded already. */
const MOST_DECODINGS = 4;
const UNCLEAR = { doubt: 'the URI can be read both as matching it and as not' };

function decoded(text: string): string {
  for (let round = 0; round < MOST_DECODINGS; round++)
    text = text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
      Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
    );
  return text;
}

/** As the laxest server would take it apart: decoded, in any case, and with either slash. */
function partsOf(text: string) {
  const lax = decoded(text).trim().normalize().toLowerCase().replaceAll('\\', '/').replace(/\0.*/s, '');
  const [, scheme = '', authority = '', path = ''] = /^(?:([^:/]*:)(?:\/\/([^/]*))?)?(.*)$/s.exec(lax) ?? [];
  const host = scheme === 'file:' && authority === 'localhost' ? '' : authority;
  return { start: scheme && `${scheme}//`, host, path };
}

function plain(text: string): string {
  const { start, host, path } = partsOf(text);
  return `${start}${host}${path && posix.normalize(path)}`;
}

/** Many servers take all that follows the scheme for a path, in which `..` leaves the authority too. */
function asOnePath(text: string, isRooted: boolean): string {
  const { start, host, path } = partsOf(text);
  return start ? start + posix.normalize(`/${host}${path}`).slice(isRooted ? 0 : 1) : plain(text);
}

/** A user before a host, or a dot after it, leaves it the same host. */
function withBareHost(text: string): string {
  const { start, host, path } = partsOf(text);
  return plain(start + host.slice(host.lastIndexOf('@') + 1).replace(/\.$/, '') + path);
}

const withoutAliases = (uri: string) => uri.replace(ALIASES, '').replace(PAGE_ALIASES, 'ui://');
const withoutQuery = (uri: string) => uri.replace(/[?#].*/s, '');
const withoutLastSlash = (uri: string) => uri.replace(/\/$/, '');
const parsed = (uri: string) => (URL.canParse(uri) ? new URL(uri).href : uri);

interface Pattern {
  readonly exact: RegExp;
  readonly lax: RegExp;
  readonly hasQuery: boolean;
  readonly hasUser: boolean;
  /** Its authority is empty. */
  readonly isRooted: boolean;
  readonly isLocalFile: boolean;
}

const patterns = new RecentMap<Pattern>(1_000);

function patternOf(glob: string): Pattern {
  const pattern = patterns.take(glob) ?? {
    exact: matcher(glob),
    lax: matcher(withoutLastSlash(plain(glob))),
    hasQuery: /[?#]/.test(glob),
    hasUser: glob.includes('@'),
    isRooted: /^[^/]*:\/\/\//.test(plain(glob)),
    isLocalFile: plain(glob).startsWith('file:///'),
  };
  patterns.set(glob, pattern);
  return pattern;
}

/** True only if every reading of the URI matches, and false only if none does. */
export function fitOf(uri: string, glob: string): boolean | typeof UNCLEAR {
  const { exact, lax, hasQuery, hasUser, isRooted, isLocalFile } = patternOf(glob);
  // A gateway behind this one would take its own prefix off.
  const inner = withoutAliases(glob) === glob ? withoutAliases(uri) : uri;
  const readings = [inner, parsed(inner)]
    .flatMap((one) => (hasQuery ? [one] : [one, withoutQuery(one)]))
    .flatMap((one) => [plain(one), asOnePath(one, isRooted), ...(hasUser ? [] : [withBareHost(one)])])
    .map((one) => (isLocalFile ? one.replace(/^file:\/\/[^/]*\//, 'file:///') : one));
  const fits = [exact.test(uri), ...readings.map((one) => lax.test(one) || lax.test(withoutLastSlash(one)))];
  return fits.every(Boolean) || (fits.some(Boolean) && UNCLEAR);
}
