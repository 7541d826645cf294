import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HYPHENATION_LANGUAGES, loadHyphenation } from "../hyphenation.ts";
import { analyze, buildCorpus, FEATURES, fromAnnotated, toAnnotated } from "../index.ts";
import { failureOf, harbour, harbourText } from "../testing/fixtures.ts";

const featuresOf = (corpus, syllable) => {
  const { features } = toAnnotated(corpus).find((record) => record.syllable === syllable);
  return FEATURES.filter((name) => features[name]);
};

test("counts every occurrence, across texts, and keeps short words", () => {
  expect(buildCorpus(["Banana band", "banana x1 a"])).toMatchObject({
    syllables: ["ba", "band", "na"],
    frequencies: [2, 1, 4],
    words: ["a", "ba-na-na", "band"],
  });
});

describe.each([undefined, "en"])("with hyphenation %s, the corpus is the same", (language) => {
  test.each([
    ["with a BOM", (text) => `\ufeff${text}`],
    ["with CRLF and blank lines", (text) => text.replaceAll("\n", "\r\n\r\n")],
    ["with decomposed accents", (text) => text.normalize("NFD")],
    ["with curly apostrophes", (text) => text.replaceAll("'", "’")],
    ["with modifier apostrophes", (text) => text.replaceAll("'", "ʼ")],
    ["in capitals", (text) => text.toUpperCase()],
    [
      "with soft hyphens and no-break spaces",
      (text) => text.replaceAll("ar", "a\u00adr").replaceAll(" ", "\u00a0"),
    ],
    ["with ligatures", (text) => text.replaceAll("fi", "ﬁ")],
  ])("%s", async (_, change) => {
    const split = language && (await loadHyphenation(language));
    expect(change(harbourText)).not.toBe(harbourText);
    expect(buildCorpus(change(harbourText), { split })).toEqual(
      buildCorpus(harbourText, { split }),
    );
  });
});

test("any text gives sorted syllables of its alphabet, or says that it has none", () => {
  const property = fc.property(
    fc.string({ unit: "binary" }),
    fc.string({ unit: "grapheme" }),
    (one, two) => {
      const { syllables, alphabet } = buildCorpus(`${one} ${two} word`, { alphabet: "latin" });
      expect(syllables).toEqual([...new Set(syllables)].sort());
      expect(syllables.join(" ")).toMatch(new RegExp(`^([${alphabet.letters}]{2,8}( |$))+$`));
      expect(failureOf(() => buildCorpus(one))).toMatch(/^(no failure|empty_corpus)/);
    },
  );
  fc.assert(property);
});

describe("alphabets", () => {
  test("Latin respells letters that have no accent to drop", () => {
    expect(buildCorpus("Maß cœur Søn Łódź").syllables).toEqual(["coeur", "lodz", "mass", "son"]);
  });

  test("Cyrillic is noticed, keeps й and ё, and drops stress marks", () => {
    const corpus = buildCorpus("Война́ ёлка пальто the");
    expect(corpus.words).toEqual(["вой-на", "паль-то", "ёл-ка"]);
    expect(featuresOf(corpus, "на")).toEqual(["contains_nasal", "short_vowel", "ends_with_vowel"]);
  });

  test("Greek has one sigma, in any case", () => {
    expect(buildCorpus("Κόσμος ΚΟΣΜΟΣ").words).toEqual(["κο-σμοσ"]);
  });

  test("a custom one sets the classes, and lengths are in letters", () => {
    const alphabet = { letters: "𐐨𐑁𐑋", vowels: "𐐨", nasals: "𐑋" };
    const corpus = buildCorpus("𐑁𐐨𐑋𐐨 𐑁𐐨𐑋", { alphabet, maxLength: 2 });
    expect(corpus.syllables).toEqual(["𐑁𐐨", "𐑋𐐨"]);
    expect(featuresOf(corpus, "𐑋𐐨")).toContain("contains_nasal");
    expect(analyze(corpus).inventory.length_max).toBe(2);
  });
});

test("a run of letters too long to be a word is passed over", () => {
  expect(buildCorpus(`${"ab".repeat(2_000_010)} pilot`).words).toEqual(["pi-lot"]);
});

test.each([
  ["", {}, /^empty_corpus: the text is empty/],
  [" 12 … \n", {}, /^empty_corpus: the text is empty or holds no words/],
  ["你好 世界", {}, /^empty_corpus: none of the text's 2 distinct words.*alphabet/],
  [new Uint8Array(2), {}, /^invalid_option: buildCorpus: text/],
  ["word", { alphabet: "runic" }, /alphabet: expected one of latin, a-z, cyrillic, greek/],
  ["word", { alphabet: { letters: "a-z", vowels: "a" } }, /letters: expected letters only/],
  [
    "word",
    { alphabet: { letters: "abn", vowels: "a", nasals: "mn" } },
    /nasals: expected only members/,
  ],
  ["word", { minLength: 9 }, /minimum length \(9\) is above the maximum length \(8\)/],
])("refuses %j with %o", (text, options, message) => {
  expect(failureOf(() => buildCorpus(text, options))).toMatch(message);
});

describe("hyphenation", () => {
  test.each(["de", "DE-de", "de_AT"])("takes the tag %s", async (tag) => {
    expect((await loadHyphenation(tag))("verwandlung")).toEqual(["ver", "wand", "lung"]);
  });

  test("every listed language loads", async () => {
    for (const language of HYPHENATION_LANGUAGES) {
      expect((await loadHyphenation(language))("marina").join("")).toBe("marina");
    }
  });

  test.each(["xx", "../hyphen", ""])("refuses the language %j", async (tag) => {
    await expect(loadHyphenation(tag)).rejects.toMatchObject({ code: "unknown_language" });
  });
});

describe("annotated records", () => {
  test("survive a round trip", () => {
    expect(fromAnnotated(JSON.parse(JSON.stringify(toAnnotated(harbour))))).toEqual({
      ...harbour,
      words: [],
    });
  });

  test("keep their order and features, with defaults for what is missing", () => {
    const corpus = fromAnnotated([
      { syllable: "zo", features: { ends_with_stop: true } },
      { syllable: "an", frequency: 3, features: {} },
    ]);
    expect(corpus).toMatchObject({
      syllables: ["zo", "an"],
      frequencies: [1, 3],
      signatures: [2048, 0],
    });
  });

  const ka = { syllable: "ka", features: {} };
  test.each([
    [{}, /^invalid_corpus: corpus: expected a list/],
    [[], /^empty_corpus/],
    [[ka, ka], /record 2 repeats "ka"/],
    [[{ ...ka, frequency: -1 }], /record 1: frequency.*got -1/],
    [
      [{ ...ka, features: { long_vowel: "yes" } }],
      /record 1: features.long_vowel: expected boolean \(got "yes"\)/,
    ],
  ])("are refused as %j", (records, message) => {
    expect(failureOf(() => fromAnnotated(records))).toMatch(message);
  });
});

test("analysis copes with one syllable, and labels the poles", () => {
  const { inventory, frequency, summary } = analyze(buildCorpus("strikt"));
  expect([inventory.length_std, frequency.percentile_99, frequency.bottom_10]).toEqual([
    0,
    1,
    [["strikt", 1]],
  ]);
  expect(Object.values(summary.terrain).map(({ label }) => label)).toEqual([
    "JAGGED",
    "WORKED",
    "BALANCED",
  ]);
  const soft = analyze(buildCorpus("alma", { split: (word) => [word] })).summary;
  expect(Object.values(soft.terrain).map(({ label }) => label)).toEqual([
    "ROUND",
    "FLOWING",
    "OPEN",
  ]);
});
