/**
 * Finds where text stops being JSON. Engines say so for some errors only, and each in its own words.
 * `jsonc-parser` and `momoa` overflow the stack on deep nesting, and `@streamparser/json` gives no
 * position for a misplaced token, such as a trailing comma.
 */

const SPACE = /[ \t\r\n]*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them inside strings
const STRING_PIECE = /[^"\\\x00-\x1f]+|\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

function firstBadOffset(text: string): number {
  let at = 0;
  const skip = (pattern: RegExp): boolean => {
    pattern.lastIndex = at;
    if (!pattern.test(text)) return false;
    at = pattern.lastIndex;
    return true;
  };
  const take = (character: string | undefined): boolean => {
    if (!skip(SPACE) || character === undefined || text[at] !== character) return false;
    at++;
    return true;
  };
  const restOfString = (): boolean => {
    while (skip(STRING_PIECE));
    return text[at] === '"' && take('"');
  };
  const closers: string[] = [];
  while (closers.at(-1) !== "}" || (take('"') && restOfString() && take(":"))) {
    const closer = take("{") ? "}" : take("[") ? "]" : undefined;
    if (closer && !take(closer)) {
      closers.push(closer);
      continue;
    }
    if (!closer && !(take('"') ? restOfString() : skip(SCALAR))) break;
    while (take(closers.at(-1))) closers.pop();
    if (closers.length === 0 || !take(",")) break;
  }
  return at;
}

/** Line and column count from 1. `found` is absent if the text ends too early. */
export function locateSyntaxError(text: string): { line: number; column: number; found?: string } {
  const offset = firstBadOffset(text);
  let [line, lineStart] = [1, 0];
  for (let end = text.indexOf("\n"); end >= 0 && end < offset; end = text.indexOf("\n", end + 1)) {
    [line, lineStart] = [line + 1, end + 1];
  }
  const [found] = text.slice(offset, offset + 2);
  return { line, column: offset - lineStart + 1, found };
}
