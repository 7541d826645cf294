import type { ChildMessage, ChildModel, ModelToolCall, ModelTurn } from "@benchwork/readonly-child";

/** Each takes two of the child's hundred calls. */
const MAX_KEYWORDS = 45;
const MATCHES_PER_KEYWORD = 40;
const NO_USAGE = { inputTokens: 0, outputTokens: 0, cachedInputTokens: 0 };
/** Scripts that put no space between words. */
const UNSPACED =
  /([\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]+)/u;

/** A model-written list of English words that questions share, whatever they are about. */
const COMMON_WORDS = new Set(
  `a about all an and any are as at be by can contain contains did do does file files find for from
   has have how i in is it list many me mention mentions much of on or say show tell that the there
   these this to was were what when where which who why with workspace you`.split(/\s+/),
);

/** Stands in for a model when none is set: lists the files and searches for the question's words. */
export const keywordSearcher: ChildModel = {
  turn({ messages, toolChoice }): ModelTurn {
    const words = wordsOf(messages.find(({ role }) => role === "user")?.content ?? "");
    // In capitals, WHO and IT are names.
    const rare = words.filter(
      (word) => !COMMON_WORDS.has(word.toLowerCase()) || /^\p{Lu}{2,}$/u.test(word),
    );
    const keywords = (rare.length > 0 ? rare : words).slice(0, MAX_KEYWORDS);
    const results = messages.filter((message) => message.role === "tool");
    return results.length === 0 && toolChoice === "auto"
      ? { toolCalls: searchesFor(keywords), stopReason: "tool-calls", usage: NO_USAGE }
      : { text: report(words, keywords, results), stopReason: "stop", usage: NO_USAGE };
  },
};

/** Only the punctuation around a word goes, so `3.14`, `O'Brien` and `C++` stay whole. */
function wordsOf(question: string): string[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const words = question
    .normalize()
    .split(/\s+/)
    .flatMap((token) => token.split(UNSPACED))
    .flatMap((part) =>
      UNSPACED.test(part) ? [...segmenter.segment(part)].map((each) => each.segment) : part,
    )
    .map((word) =>
      word
        .replace(/^[^\p{L}\p{N}\p{S}_]+|(?:['’]s)?[^\p{L}\p{M}\p{N}\p{S}_#%]*$/gu, "")
        .replaceAll("`", ""),
    );
  return [...new Set(words)].filter(Boolean);
}

function searchesFor(keywords: readonly string[]): ModelToolCall[] {
  const grep = (id: string, pattern: string, options: object): ModelToolCall => ({
    id,
    name: "grep",
    arguments: JSON.stringify({ pattern, literal: true, ignoreCase: true, ...options }),
  });
  return [
    { id: "files", name: "ls", arguments: "{}" },
    ...keywords.map((word, at) => grep(`files-${at}`, word, { filesOnly: true })),
    ...keywords.map((word, at) => grep(`lines-${at}`, word, { limit: MATCHES_PER_KEYWORD })),
  ];
}

/** The files come before the lines, because a long answer is cut from its end. */
function report(
  words: readonly string[],
  keywords: readonly string[],
  results: readonly Extract<ChildMessage, { role: "tool" }>[],
): string {
  const found = (id: string): string =>
    results.find((result) => result.toolCallId === id)?.content.trimEnd() ?? "Not searched.";
  const left = words.filter((word) => !keywords.includes(word));
  return [
    `This is a keyword search, not an LLM's answer.${left.length > 0 ? ` Not searched for: ${left.join(", ")}.` : ""}`,
    ...keywords.map((word, at) => `Files with "${word}":\n${found(`files-${at}`)}`),
    `Files:\n${found("files")}`,
    ...keywords.map((word, at) => `Lines with "${word}":\n${found(`lines-${at}`)}`),
  ].join("\n\n");
}
