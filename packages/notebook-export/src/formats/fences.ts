export function fence(language: string, body: string): string {
  const ticks = "`".repeat(Math.max(3, longestBacktickRun(body) + 1));
  return `${ticks}${language}\n${body}${body && "\n"}${ticks}`;
}

export function codeSpan(text: string): string {
  // CommonMark has no empty code span, so empty text becomes one space.
  // U+2028 and U+2029 go too: after one, commonmark.js takes a long span for a fence.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: controls are what it replaces
  const inline = text.replace(/[\0-\x1f\x7f\u2028\u2029]/g, " ") || " ";
  const ticks = "`".repeat(longestBacktickRun(inline) + 1);
  const pad = /^[` ]|[` ]$/.test(inline) && /[^ ]/.test(inline) ? " " : "";
  return ticks + pad + inline + pad + ticks;
}

/** One line that Markdown shows as it is written. */
export function plainText(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").replace(/[\\`*_~$&<>[\]]/g, "\\$&");
}

function longestBacktickRun(text: string): number {
  if (!text.includes("`")) return 0;
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}
