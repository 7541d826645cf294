import type { ChildMessage, ChildModel, ModelToolCall, ModelTurn } from "@benchwork/readonly-child";

const MAX_KEYWORDS = 6;
const MATCHES_PER_KEYWORD = 40;
const NO_USAGE = { inputTokens: 0, outputTokens: 0, cachedInputTokens: 0 };

/** A model-written list of English words that questions share, whatever they are about. */
const COMMON_WORDS = new Set(
  `a about all an and any are as at be by can contain contains did do does file files find for from
   has have how i in is it list many me mention mentions much of on or s say show tell that the there
   these this to was were what when where which who why with workspace you`.split(/\s+/),
);

/** Stands in for a model when none is set: lists the files and searches for the question's words. */
export const keywordSearcher: ChildModel = {
  turn({ messages, toolChoice }): ModelTurn {
    const keywords = keywordsOf(messages.find(({ role }) => role === "user")?.content ?? "");
    const results = messages.filter((message) => message.role === "tool");
    return results.length === 0 && toolChoice === "auto"
      ? { toolCalls: searchesFor(keywords), stopReason: "tool-calls", usage: NO_USAGE }
      : { text: report(keywords, results), stopReason: "stop", usage: NO_USAGE };
  },
};

function keywordsOf(question: string): string[] {
  const words = question
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}_]+/gu);
  return [...new Set(words)].filter((word) => !COMMON_WORDS.has(word)).slice(0, MAX_KEYWORDS);
}

function searchesFor(keywords: readonly string[]): ModelToolCall[] {
  const options = { literal: true, ignoreCase: true, limit: MATCHES_PER_KEYWORD };
  return [
    { id: "files", name: "ls", arguments: "{}" },
    ...keywords.map((pattern, at) => ({
      id: `search-${at}`,
      name: "grep",
      arguments: JSON.stringify({ pattern, ...options }),
    })),
  ];
}

function report(
  keywords: readonly string[],
  results: readonly Extract<ChildMessage, { role: "tool" }>[],
): string {
  const found = (id: string): string =>
    results.find((result) => result.toolCallId === id)?.content.trimEnd() ?? "Not searched.";
  return [
    "This is a keyword search, not an LLM's answer.",
    `Files:\n${found("files")}`,
    ...keywords.map((word, at) => `Lines with "${word}":\n${found(`search-${at}`)}`),
  ].join("\n\n");
}
