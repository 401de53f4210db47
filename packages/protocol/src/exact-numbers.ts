// Finds the numbers in JSON text that parsing would change. Time grows with the length of the text, and no faster.

const TEXT_OR_ODD_NUMBER = /"|NaN|-?Infinity|(?<![\d.eE+-])-?\d{16,}(?:\.0+)?(?![\d.eE])/g;
const MAY_HOLD_ODD_NUMBER = /NaN|Infinity|(?<![\d.])\d{16}/;

export function search(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/** Where the string that opens at `start` ends. A pattern for it would run out of stack on a long one. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** Rewrites each string, quotes included, and each number that a double may not hold. */
export function respell(json: string, spell: (token: string) => string): string {
  let [done, copied, at] = ['', 0, 0];
  for (let mark = search(TEXT_OR_ODD_NUMBER, json, 0); mark; mark = search(TEXT_OR_ODD_NUMBER, json, at)) {
    at = mark[0] === '"' ? endOfString(json, mark.index) : mark.index + mark[0].length;
    const token = json.slice(mark.index, at);
    const spelled = spell(token);
    if (spelled === token) continue;
    done += json.slice(copied, mark.index) + spelled;
    copied = at;
  }
  return done + json.slice(copied);
}

export const isNotFinite = (token: string) => /^-?[NI]/.test(token);

function asExact(token: string): string {
  if (token.startsWith('"')) return token;
  const digits = token.replace(/\.0+$/, '');
  return isNotFinite(token) || String(Number(digits)) !== digits ? `"${digits}"` : token;
}

/** The same text, with each number that would not come through `JSON.parse` as it was written made a string. */
export const quoteInexact = (json: string): string =>
  MAY_HOLD_ODD_NUMBER.test(json) ? respell(json, asExact) : json;

/** Why this valid JSON must be refused, if a double would change one of its integers. It quotes none, as one may be secret. */
export const whyInexact = (json: string): string | undefined =>
  quoteInexact(json) === json
    ? undefined
    : 'an integer is too large to be passed on with the same digits; send it as a string';
