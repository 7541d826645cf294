import { buffer } from "node:stream/consumers";
import { type Command, InvalidArgumentError, Option } from "commander";
import { check, checkLimit, preview } from "../check.ts";
import { ALPHABET_NAMES, type AlphabetInput, alphabetSchema } from "../corpus/alphabet.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { corpusFromText, type TextOptions } from "../corpus/from-text.ts";
import { decodeText, decodeUtf8, parseJson } from "../files/text.ts";
import { LIMITS } from "../limits.ts";
import { loadNameClasses, loadSource, readRequired, type Source } from "../load.ts";
import { NAME_CLASSES, type NameClass, pickNameClass } from "../names/classes.ts";
import { type MoveOptions, PROFILE_NAMES, type StepOptions } from "../walk/parameters.ts";
import { note, noteIgnored, withProgress } from "./output.ts";

// Each group of flags that several commands share, with the function that reads it.

export function number(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text)))
    throw new InvalidArgumentError("Expected a number.");
  return Number(text);
}

export const numbers = (text: string): number[] => text.split(",").map(number);
export const keyword = (text: string): string => text.trim().toLowerCase();

export interface TextFlags {
  language?: string;
  encoding?: string;
  alphabet?: string;
  minSyllableLength?: number;
  maxSyllableLength?: number;
  json?: boolean;
}

export function addTextFlags(command: Command): Command {
  return command
    .option("--json", "print JSON")
    .optionsGroup("Reading a text:")
    .option(
      "--language <tag>",
      "cut by this language's hyphenation patterns (default: the onset rule)",
    )
    .option("--encoding <name>", "such as windows-1252 or utf-16le (default: utf-8)")
    .option(
      "--alphabet <name>",
      `${ALPHABET_NAMES.join(", ")} or a .json file; text keeps accents (default: by script)`,
    )
    .option("--min-syllable-length <n>", "leave out shorter syllables (default: 2)", number)
    .option("--max-syllable-length <n>", "leave out longer syllables (default: 8)", number);
}

export async function textOptions(flags: TextFlags): Promise<TextOptions> {
  const { language, minSyllableLength: minLength, maxSyllableLength: maxLength } = flags;
  return { language, minLength, maxLength, alphabet: await readAlphabet(flags.alphabet) };
}

async function readAlphabet(name: string | undefined): Promise<AlphabetInput | undefined> {
  if (!name || !/\.json$/i.test(name)) return name?.toLowerCase() as AlphabetInput | undefined;
  const text = decodeUtf8(await readRequired(name), name);
  return check(alphabetSchema, parseJson(text, name, "invalid_option"), name);
}

const nameOf = (file: string): string => (file === "-" ? "standard input" : file);

async function readBytes(file: string): Promise<Uint8Array> {
  if (file !== "-") return readRequired(file);
  if (process.stdin.readableEnded) note("a second - is ignored, because stdin can be read once");
  const bytes = await buffer(process.stdin);
  checkLimit(bytes.length, LIMITS.fileBytes, "standard input: size in bytes");
  return bytes;
}

export async function readText(file: string, encoding?: string): Promise<string> {
  return decodeText(await readBytes(file), nameOf(file), encoding);
}

/** One entry a line. Notes lines of CSV or JSON, which match no name that `template` can make. */
export async function readWords(file: string | undefined, template = ""): Promise<string[]> {
  if (file === undefined) return [];
  const lines = decodeUtf8(await readBytes(file), nameOf(file)).split(/[\r\n]+/);
  const [first, ...others] = lines.filter((line) =>
    line
      .trim()
      .match(/[,;"\t]/g)
      ?.some((mark) => !template.includes(mark)),
  );
  if (first !== undefined) {
    const more = others.length > 0 ? `, like ${others.length} more` : "";
    note(`${nameOf(file)}: ${preview(first)} is ignored${more}, because a line must hold one name`);
  }
  return lines;
}

async function openSource(source: string, flags: TextFlags): Promise<Source> {
  const options = await textOptions(flags);
  // Read before the spinner starts, as it would swallow what is typed.
  const text = source === "-" ? await readText(source, flags.encoding) : undefined;
  return withProgress<Source>(`Reading ${source}`, async () =>
    text === undefined
      ? loadSource(source, { ...options, encoding: flags.encoding })
      : { kind: "text", corpus: await corpusFromText(text, options) },
  );
}

/** Reads each source once, and notes the text flags that none of them takes. */
export async function readSources(names: string[], flags: TextFlags): Promise<Map<string, Corpus>> {
  const corpora = new Map<string, Corpus>();
  const kinds = new Set<Source["kind"]>();
  for (const name of new Set(names)) {
    const { corpus, kind } = await openSource(name, flags);
    corpora.set(name, corpus);
    kinds.add(kind);
  }
  if (!kinds.has("text")) {
    const { language, alphabet, minSyllableLength, maxSyllableLength } = flags;
    const encoding = kinds.has("json") ? undefined : flags.encoding;
    noteIgnored(
      { language, encoding, alphabet, minSyllableLength, maxSyllableLength },
      "no source is a text",
    );
  }
  return corpora;
}

export async function readSource(source: string, flags: TextFlags): Promise<Corpus> {
  return (await readSources([source], flags)).get(source) as Corpus;
}

export type MoveFlags = Pick<
  MoveOptions,
  "profile" | "maxFlips" | "temperature" | "frequencyWeight"
>;

export function addMoveFlags(command: Command, extraProfile = ""): Command {
  return command
    .optionsGroup("The walk:")
    .option("--profile <name>", `${extraProfile}${PROFILE_NAMES.join(", ")} or custom`, keyword)
    .option("--max-flips <n>", "features that one move may change (default: 2)", number)
    .option("--temperature <t>", "higher makes costly moves likelier (default: 0.7)", number)
    .option("--frequency-weight <w>", "above 0 favours common syllables (default: 0)", number);
}

export function moveOptions(flags: MoveFlags): MoveFlags {
  const { profile, maxFlips, temperature, frequencyWeight } = flags;
  if (PROFILE_NAMES.some((name) => name === profile))
    noteIgnored({ maxFlips, temperature, frequencyWeight }, `--profile ${profile} overrides it`);
  return { profile, maxFlips, temperature, frequencyWeight };
}

export function addBoundFlags(command: Command): Command {
  return command
    .option("--min-length <n>", "move only to syllables of at least this length", number)
    .option("--max-length <n>", "move only to syllables of at most this length", number)
    .option("--neighbor-limit <n>", "keep only the first neighbours, in corpus order", number);
}

export function stepOptions(flags: StepOptions): StepOptions {
  const { minLength, maxLength, neighborLimit } = flags;
  return { ...moveOptions(flags), minLength, maxLength, neighborLimit };
}

export const classesOption = (): Option =>
  new Option("--classes <file>", "a YAML file of more name classes");

export interface ClassFlags {
  class?: string;
  classes?: string;
}

export function addClassFlags(command: Command): Command {
  return command
    .option("--class <name>", Object.keys(NAME_CLASSES).join(", "))
    .addOption(classesOption());
}

export async function readClass(flags: ClassFlags): Promise<NameClass | undefined> {
  const custom = flags.classes === undefined ? {} : await loadNameClasses(flags.classes);
  if (flags.class === undefined) {
    noteIgnored({ classes: flags.classes }, "no --class picks one of them");
    return undefined;
  }
  const name = Object.hasOwn(custom, flags.class)
    ? flags.class
    : keyword(flags.class).replaceAll("-", "_");
  return pickNameClass({ ...NAME_CLASSES, ...custom }, name);
}
