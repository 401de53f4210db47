import { type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Parse } from './document.js';

const ESCAPES = 'a backslash must be doubled, as in "C:\\\\Users", or be a forward slash';
const EXPLANATIONS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidEscapeCharacter: ESCAPES,
  InvalidUnicode: ESCAPES,
  InvalidSymbol: 'this is not JSON; names and text go in straight double quotes',
  InvalidCharacter: 'a string holds a tab or another control character',
  UnexpectedEndOfString: 'a string is not closed on its line',
  UnexpectedEndOfComment: 'a comment is not closed',
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the end; the whole file must be one { … }',
};

/** JSON with comments and trailing commas. */
export const parseJson: Parse = (text) => {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return { root };
  const why = EXPLANATIONS[printParseErrorCode(first.error)] ?? 'this is not JSON';
  return { fault: { offset: first.offset, why } };
};
