declare module "naughty-words" {
  const wordsByLanguage: Record<string, string[]>;
  export default wordsByLanguage;
}

declare module "hyphen" {
  export type Patterns = [levels: unknown, trie: unknown, exceptions?: Record<string, number[]>];
  export default function createHyphenator(
    patterns: Patterns,
    options: { hyphenChar: string; html: boolean; minWordLength: number },
  ): (text: string) => string;
}

declare module "hyphen/*" {
  const language: { patterns: import("hyphen").Patterns };
  export default language;
}
