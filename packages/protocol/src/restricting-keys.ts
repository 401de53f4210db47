// Apps keep adding ways to restrict an MCP server, and people misspell them. Passing one over would let a
// tool run that was meant not to, so whoever reads an entry asks here about each key that it does not know.

const words = (list: string) => list.split(' ');

/** These restrict nothing when they are false or empty. */
const DENYING = /* @__PURE__ */ words(
  'exclude excluded exclusions disable disabled deny denied disallow disallowed block blocked blacklist forbid ' +
    'forbidden hide hidden ignore ignored omit restrict restricted restrictions sandbox sandboxed ' +
    'isolate isolated isolation readonly only filter filters permission permissions policy confirm confirmation ' +
    'approval ask',
);
/** These restrict nothing when they are true. An empty list of them allows nothing. */
const ALLOWING = /* @__PURE__ */ words(
  'include included enable enabled allow allowed whitelist permit permitted inherit active',
);
/** All that a setting about MCP servers would be named by, beside those. */
const SUBJECTS = /* @__PURE__ */ words('mcp mcpjson tool tools server servers list names chat');

const wordsOf = (key: string) =>
  key
    .slice(0, 200)
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .toLowerCase()
    .replace(/mcp(json)?|tools?|servers?|(?<=allow|deny|block)list/g, ' $& ')
    .match(/[a-z]+/g) ?? [];

const lessOne = (word: string) => [
  word,
  ...Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1)),
];

/** One of the words, but for a letter that is missing, extra, wrong or out of place. A short word must be exact. */
function isAmong(word: string, list: readonly string[]): boolean {
  const isNear = (known: string) =>
    known[0] === word[0] &&
    Math.abs(known.length - word.length) <= 1 &&
    lessOne(word).some((rest) => lessOne(known).includes(rest));
  return list.includes(word) || (word.length > 5 && list.some(isNear));
}

const isOff = (value: unknown) =>
  !value || value === 'false' || (typeof value === 'object' && Object.keys(value).length === 0);

/** Whether a key of an MCP server's entry, with this value, seems meant to hold the server or its tools back. */
export function seemsToRestrict(key: string, value: unknown): boolean {
  const all = wordsOf(key);
  // `autoApprove` and `alwaysAllow` only spare a prompt, and a key that begins `//` or `_` is a comment.
  if (value === null || /^[\W_]|^(auto|always)[-_]?(allow|approve)/i.test(key)) return false;
  if (all.some((word) => isAmong(word, DENYING))) return !isOff(value);
  if (all.some((word) => isAmong(word, ALLOWING))) return value !== true && value !== 'true';
  return all.some((word) => isAmong(word, ['tool', 'tools'])) && typeof value === 'object' && !isOff(value);
}

/** The same among an app's other settings, where most keys that exclude or disable are about something else. */
export function seemsToRestrictServers(key: string, value: unknown): boolean {
  const all = wordsOf(key);
  const isVerb = (word: string) => isAmong(word, DENYING) || isAmong(word, ALLOWING);
  return (
    all.some(isVerb) &&
    all.every((word) => isVerb(word) || isAmong(word, SUBJECTS)) &&
    seemsToRestrict(key, value)
  );
}

/** Whether a key is one of these lower-case spellings, but for its case, its separators and one letter. */
export const resembles = (key: string, ...spellings: string[]): boolean =>
  isAmong(key.slice(0, 200).toLowerCase().replace(/[-_ ]/g, ''), spellings);
