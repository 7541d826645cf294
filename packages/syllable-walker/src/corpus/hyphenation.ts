import createHyphenator, { type Patterns } from "hyphen";
import { preview } from "../check.ts";
import { SyllableWalkerError } from "../errors.ts";
import { CUT } from "./corpus.ts";
import type { Splitter } from "./onset.ts";

// All that `hyphen` ships but `cu`, whose pattern file does not parse.
export const HYPHENATION_LANGUAGES: readonly string[] = `
  af as be bg bn ca cop cs cy da de-1901 de-1996 de-ch-1901 de el-monoton el-polyton el en-gb
  en-us en es et ethi eu fi-x-school fi fr fur ga gl grc gu hi hr hsb hu hy ia id is it ka kmr kn
  la-x-classic la-x-liturgic la lt lv mk ml mn-cyrl-x-lmc mn-cyrl mn mr mul-ethi nb nl nn no oc
  or pa pi pl pms pt rm ro ru sa sh-cyrl sh-latn sh sk sl sq sr-cyrl sr sv ta te th tk tr uk
  zh-latn-pinyin zh
`
  .trim()
  .split(/\s+/);

/** English is bundled. The other languages weigh 9 MiB, so `hyphen` is an optional peer. */
function importPatterns(language: string): Promise<{ default: { patterns: Patterns } }> {
  if (language === "en" || language === "en-us") return import("hyphen/en-us/index.js");
  if (language === "en-gb") return import("hyphen/en-gb/index.js");
  return import(/* @vite-ignore */ `hyphen/${language}/index.js`).catch(
    (cause: NodeJS.ErrnoException) => {
      if (!cause.code?.endsWith("MODULE_NOT_FOUND")) throw cause;
      const message = `hyphenation for ${preview(language)} needs one more package: run "npm install hyphen", or give no language to cut by the onset rule`;
      throw new SyllableWalkerError("unknown_language", message, { cause });
    },
  );
}

/**
 * Loads one language's hyphenation patterns. Takes `de`, `de-DE` or `de_DE`, in any case. Any
 * language but English needs `npm install hyphen`.
 */
export async function loadHyphenation(language: string): Promise<Splitter> {
  const tag = String(language).trim().toLowerCase().replaceAll("_", "-");
  const known = [tag, tag.replace(/-.*/, "")].find((name) => HYPHENATION_LANGUAGES.includes(name));
  if (!known) {
    throw new SyllableWalkerError(
      "unknown_language",
      `no hyphenation patterns for the language ${preview(language)}; give none to cut by the onset rule, or one of ${HYPHENATION_LANGUAGES.join(", ")}`,
    );
  }
  const [levels, trie, exceptions] = (await importPatterns(known)).default.patterns;
  // The hyphenator adds each word it sees to the exceptions, so it gets a copy that can be freed.
  const hyphenate = createHyphenator([levels, trie, { ...exceptions }], {
    hyphenChar: CUT,
    html: false,
    minWordLength: 4,
  });
  return (word) => hyphenate(word).split(CUT).filter(Boolean);
}
