import * as z from "zod";
import { check } from "../check.ts";
import { getOrCreate, memoize } from "../memo.ts";

const letterClass = z
  .string()
  .max(2000)
  .transform((letters) => letters.toLowerCase().normalize("NFC"));

const alphabetFields = z.strictObject({
  letters: letterClass.refine(
    (letters) => /^[\p{L}\p{M}]+$/u.test(letters),
    "expected letters only",
  ),
  vowels: letterClass.refine((letters) => letters !== "", "expected at least one vowel"),
  /** Consonants for the features, yet able to carry a syllable: the y of "myth". */
  semivowels: letterClass.default(""),
  plosives: letterClass.default(""),
  fricatives: letterClass.default(""),
  liquids: letterClass.default(""),
  nasals: letterClass.default(""),
  /** Letters that count for `ends_with_stop`. */
  stops: letterClass.default(""),
  /** Consonant clusters that the onset rule keeps together. */
  onsets: z.array(letterClass).max(2000).default([]),
  /** Spellings for letters outside the alphabet that have no accent to drop. */
  respell: z.record(z.string(), z.string().max(8)).default({}),
  /** `tr` pairs i with İ and ı with I. `nl` capitalises ij as one letter. */
  locale: z.enum(["tr", "nl"]).optional(),
});

export const CLASSES = [
  "vowels",
  "semivowels",
  "plosives",
  "fricatives",
  "liquids",
  "nasals",
  "stops",
] as const;

export const alphabetSchema = alphabetFields.superRefine((alphabet, context) => {
  for (const name of CLASSES) {
    if (Array.from(alphabet[name]).every((letter) => alphabet.letters.includes(letter))) continue;
    context.addIssue({
      code: "custom",
      path: [name],
      message: "expected only members of `letters`",
    });
  }
});

export type Alphabet = z.output<typeof alphabetSchema>;
export type AlphabetName = keyof typeof ALPHABETS;
export type AlphabetInput = AlphabetName | "text" | z.input<typeof alphabetSchema>;

const plainLatin: Alphabet = {
  letters: "abcdefghijklmnopqrstuvwxyz",
  vowels: "aeiou",
  semivowels: "y",
  plosives: "ptkbdg",
  fricatives: "fszvh",
  liquids: "lrw",
  nasals: "mn",
  stops: "ptkbdgq",
  onsets: `bl br cl cr dr fl fr gl gr pl pr sl sm sn sp st sw tr tw ch sh th wh ph gh
    thr scr shr spl spr str squ`.split(/\s+/),
  respell: {},
};

export const ALPHABETS = {
  latin: {
    ...plainLatin,
    respell: { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ħ: "h" },
  },
  "a-z": plainLatin,
  cyrillic: {
    letters: "абвгґдђеёєжзиіїйјклљмнњопрстћуўфхцчџшщъыьэюя",
    vowels: "аеёєиіїоуыэюя",
    semivowels: "",
    plosives: "пткбдгґ",
    fricatives: "фвсзшжщх",
    liquids: "лрљ",
    nasals: "мнњ",
    stops: "пткбдгґ",
    onsets: `бл бр вл вр гл гр дв др зв зд кв кл кр пл пр св ск сл см сн сп ст тв тр фл фр хв хл хр
      скр спр ств стр здр`.split(/\s+/),
    respell: {},
  },
  greek: {
    letters: "αβγδεζηθικλμνξοπρστυφχψω",
    vowels: "αεηιουω",
    semivowels: "",
    plosives: "πτκ",
    fricatives: "βγδζθσφχ",
    liquids: "λρ",
    nasals: "μν",
    stops: "πτκ",
    onsets: `βλ βρ γλ γν γρ δρ θλ θρ κλ κρ κτ μν μπ ντ πλ πν πρ πτ σθ σκ σμ σπ στ σφ σχ τρ φθ φλ φρ
      χθ χλ χρ στρ`.split(/\s+/),
    respell: { ς: "σ" },
  },
} satisfies Record<string, Alphabet>;

/** `text` stands for the letters that a text itself uses. */
export const ALPHABET_NAMES = [...(Object.keys(ALPHABETS) as AlphabetName[]), "text" as const];

export function resolveAlphabet(input: AlphabetInput): Alphabet | "text" {
  if (typeof input !== "string") return check(alphabetSchema, input, "alphabet");
  const name = check(z.enum(ALPHABET_NAMES), input, "alphabet");
  return name === "text" ? name : ALPHABETS[name];
}

/**
 * Unicode's composed form. Its cost grows with the square of a run of combining marks, so a run too
 * long for any word first becomes a digit, which no word holds either.
 */
export const compose = (text: string): string => text.replace(/\p{M}{70,1000}/gu, "0").normalize();

export const lowerCase = (text: string, locale: Alphabet["locale"]): string =>
  (locale === "tr" ? text.replace(/İ|I\u0307/g, "i").replaceAll("I", "ı") : text).toLowerCase();

const LATIN = /^\p{Script=Latin}/u;
const CYRILLIC = /^\p{Script=Cyrillic}/u;
const GREEK = /^\p{Script=Greek}/u;

/** The built-in alphabet that most of the words begin in. */
export function commonestAlphabet(words: Iterable<string>): Alphabet {
  const counts = { latin: 0, cyrillic: 0, greek: 0 };
  for (const word of words) {
    if (LATIN.test(word)) counts.latin++;
    else if (CYRILLIC.test(word)) counts.cyrillic++;
    else if (GREEK.test(word)) counts.greek++;
  }
  if (counts.latin >= Math.max(counts.cyrillic, counts.greek)) return ALPHABETS.latin;
  return counts.cyrillic >= counts.greek ? ALPHABETS.cyrillic : ALPHABETS.greek;
}

/** Letters are counted in code points, not UTF-16 units. */
export function letterCount(text: string): number {
  let count = text.length;
  for (let unit = 0; unit < text.length; unit++) {
    if ((text.charCodeAt(unit) & 0xfc00) === 0xdc00) count--;
  }
  return count;
}

export interface Spelling {
  /** Lower-cases and drops accents, but keeps an accented letter of the alphabet, such as й. */
  fold(text: string): string;
  isInAlphabet(text: string): boolean;
  /** The body of a regular expression's character class: the letters that can carry a syllable. */
  readonly nuclei: string;
}

export const spellingOf = memoize((alphabet: Alphabet): Spelling => {
  // An alphabet holds only letters, which need no escaping.
  const { letters } = alphabet;
  const whole = new RegExp(`^[${letters}]+$`, "u");
  const foreign = new RegExp(`[^${letters}]`, "gu");
  const respell = new Map(Object.entries(alphabet.respell));
  const folded = new Map<string, string>();
  const foldLetter = (letter: string): string =>
    respell.get(letter) ??
    letter
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{Mn}/gu, "")
      .replace(foreign, (base) => respell.get(base) ?? base);
  return {
    fold: (text) =>
      whole.test(text)
        ? text
        : compose(lowerCase(text, alphabet.locale))
            .replace(foreign, (letter) => getOrCreate(folded, letter, foldLetter))
            .trim(),
    isInAlphabet: (text) => whole.test(text),
    nuclei: alphabet.vowels + alphabet.semivowels,
  };
});
