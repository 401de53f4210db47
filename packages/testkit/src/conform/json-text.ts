/** A text, closed or not, or a mark that gives JSON its shape. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}:]/gs;

const tokensOf = (json: string): string[] => json.match(TOKEN) ?? [];

/** Whether a line is one list or object from end to end, whatever may be wrong inside it. */
export function isWhole(line: string): boolean {
  const tokens = tokensOf(line);
  let depth = 0;
  const closing = tokens.findIndex((token) => {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    return depth === 0;
  });
  return closing > 0 && closing === tokens.length - 1 && /^\s*[[{]/.test(line) && /[\]}]\s*$/.test(line);
}

/** What breaks MSG-2 in valid JSON, and is lost or let through by parsing it. */
export function hiddenFlawOf(json: string): string | undefined {
  const open: Set<string>[] = [];
  let text = '';
  for (const token of tokensOf(json)) {
    if (token === '{') open.push(new Set());
    else if (token === '}') open.pop();
    else if (token.startsWith('"')) {
      text = JSON.parse(token);
      if (!text.isWellFormed()) return 'a text holds half of a surrogate pair, which is not UTF-8';
    } else if (token === ':') {
      if (open.at(-1)?.has(text)) return `an object has the key "${text}" twice`;
      open.at(-1)?.add(text);
    }
  }
  return undefined;
}
