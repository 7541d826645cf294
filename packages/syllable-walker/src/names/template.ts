import { preview } from "../check.ts";
import { compose, lowerCase, spellingOf } from "../corpus/alphabet.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { SyllableWalkerError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { STARTER_NAMES, type StarterName, starterCorpus } from "../starters/starters.ts";
import { checkCorpus } from "../walk/groups.ts";
import { piecesFor, type Tier, tiersFor } from "./pieces.ts";
import { applyStyle, type NameStyle } from "./render.ts";
import { type CheckedRules, compilePattern, type NameRules, resolveRules } from "./rules.ts";
import { soundsRude } from "./screen.ts";

export type CorpusInput = Corpus | StarterName;

export function resolveCorpus(input: CorpusInput): Corpus {
  const corpus = typeof input === "string" ? starterCorpus(input) : input;
  checkCorpus(corpus);
  return corpus;
}

/** A place in a template for a name, or for a name's first or last syllable. */
export interface Slot {
  readonly corpus: Corpus;
  readonly rules: NameRules;
  readonly part: "start" | "end" | undefined;
}

export interface Template {
  readonly slots: readonly Slot[];
  /** The whole name, or undefined if it is excluded, misses the pattern or is offensive. */
  fill(parts: readonly string[]): string | undefined;
  /** What each slot holds in a name of this form, or undefined for a name of another form. */
  read(name: string): string[] | undefined;
}

interface TemplateOptions extends CheckedRules {
  corpus: CorpusInput;
  corpora: Record<string, CorpusInput>;
  style: NameStyle;
}

const SLOT = /\{([^{}]*?)(?::(start|end))?\}/g;

/** A template's slots as written. The name of `{}` is empty. */
export const slotsIn = (template: string): { name: string; part: string | undefined }[] =>
  Array.from(template.matchAll(SLOT), ([, name = "", part]) => ({ name: name.trim(), part }));

export function parseTemplate(template: string, options: TemplateOptions): Template {
  const refuse = (cause: string): never => {
    const message = `template: ${cause} (got ${preview(template)})`;
    throw new SyllableWalkerError("invalid_option", message);
  };
  const { corpus, corpora, style, pattern, prefix, suffix } = options;
  const marks = slotsIn(template);
  // The text before, between and after the slots. `split` also gives each slot's two groups.
  const texts = template.split(SLOT).filter((_, at) => at % 3 === 0);
  if (/[{}]/.test(texts.join(""))) refuse("a brace has no partner");
  if (marks.length === 0 || marks.length > LIMITS.slots)
    refuse(`expected 1 to ${LIMITS.slots} slots, such as {} or {towns}`);

  const corpusNamed = (name: string): CorpusInput =>
    (Object.hasOwn(corpora, name) ? corpora[name] : undefined) ??
    STARTER_NAMES.find((starter) => starter === name.toLowerCase()) ??
    refuse(`{${name}} is none of ${[...Object.keys(corpora), ...STARTER_NAMES].join(", ")}`);
  const slots = marks.map(({ name, part }, at): Slot => {
    const own = resolveCorpus(name ? corpusNamed(name) : corpus);
    const rules = resolveRules(own, {
      ...options,
      pattern: undefined,
      prefix: at === 0 ? prefix : "",
      suffix: at === marks.length - 1 ? suffix : "",
    });
    return { corpus: own, rules, part: part as Slot["part"] };
  });

  const [{ corpus: first, rules: firstRules }] = slots as [Slot];
  const { fold } = spellingOf(first.alphabet);
  const wanted = pattern === undefined ? undefined : compilePattern(pattern);
  const blocklists = [...new Set(slots.map(({ rules }) => rules.blocked))];
  const offends = (text: string): boolean => {
    const letters = fold(text).replace(/[^\p{L}\p{M}#]/gu, "");
    const isBlocked = blocklists.some((blocked) => blocked?.test(letters));
    return isBlocked || (!firstRules.allowRude && soundsRude(letters));
  };
  // The caller's own words, such as "Pass", are not held against every name.
  const mask = (text: string): string => (offends(text) ? "#" : text);
  const masked = texts.map((text) => mask(text.replace(/[\p{L}\p{M}]+/gu, mask)));
  const { locale } = first.alphabet;
  const styled = texts.map((text) =>
    style === "title" ? text : applyStyle(lowerCase(text, locale), style, locale),
  );
  const literal = (text: string): string => compose(text).replace(/[$()*+.?[\\\]^|]/g, "\\$&");
  const form = new RegExp(`^${texts.map(literal).join("(\\p{L}+?)")}$`, "iu");

  return {
    slots,
    fill(parts) {
      const plain = interleave(masked, parts);
      if (offends(plain) || plain.split(/[\s-]+/).some(offends)) return undefined;
      const cased = slots.map((slot, at) => {
        const own = slot.part === "end" && style === "title" ? "lower" : style;
        return applyStyle(parts[at] ?? "", own, slot.corpus.alphabet.locale);
      });
      const name = interleave(styled, cased);
      return firstRules.excluded.has(fold(name)) || wanted?.test(name) === false ? undefined : name;
    },
    // Slots that touch cannot be told apart.
    read: (name) =>
      texts.slice(1, -1).some((text) => !/\P{L}/u.test(text))
        ? undefined
        : form.exec(compose(name).trim())?.slice(1),
  };
}

const interleave = (texts: readonly string[], parts: readonly string[]): string =>
  texts.map((text, at) => text + (parts[at] ?? "")).join("");

/** The syllables that a `start` or `end` slot chooses among. */
export function syllablesFor({ corpus, rules, part }: Slot): string[] {
  const role = part === "start" ? "opener" : "closer";
  const pieces = piecesFor(role, corpus, rules, tiersFor(corpus)[1] as Tier);
  return [...new Set(pieces.flatMap(({ text, length }) => (length > 1 ? text : [])))];
}
