// Whether a number that a person wrote is the one that would be sent.

const DECIMAL = /^[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;

/** One spelling for each magnitude, such as `15e1` for both `1.50` and `0.15e1`. */
function magnitudeOf(text: string): string | undefined {
  const [matched, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  if (matched === undefined) return undefined;
  const digits = whole + fraction;
  const significant = /[1-9](?:\d*[1-9])?/.exec(digits);
  return significant ? `${significant[0]}e${Number(exponent) + whole.length - significant.index}` : '0';
}

export const isDecimal = (text: string): boolean => DECIMAL.test(text);

/** Whether `text` is a number that a double gives back with the same digits. */
export const isExact = (text: string): boolean =>
  isDecimal(text) && magnitudeOf(text) === magnitudeOf(String(Number(text)));

/** Whether every number of this valid JSON is exact. */
export function hasExactNumbers(json: string): boolean {
  const withoutStrings = json.replace(/\\./g, '').replace(/"[^"]*"/g, '');
  return (withoutStrings.match(/\d[\d.e+-]*/gi) ?? []).every(isExact);
}
