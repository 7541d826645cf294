import { type Command, Option } from "commander";
import { defaultBlocklist } from "../names/blocklist.ts";
import { type CombineOptions, combine } from "../names/combine.ts";
import {
  type GeneratedNames,
  type GenerateNamesOptions,
  generateNames,
} from "../names/generate.ts";
import { nameFor } from "../names/name-for.ts";
import { type NameStyle, renderName } from "../names/render.ts";
import { type SelectOptions, select } from "../names/select.ts";
import { slotsIn } from "../names/template.ts";
import { DEFAULT_STARTER, STARTER_NAMES } from "../starters/starters.ts";
import {
  addBoundFlags,
  addClassFlags,
  addMoveFlags,
  addTextFlags,
  type ClassFlags,
  keyword,
  type MoveFlags,
  moveOptions,
  number,
  numbers,
  readClass,
  readSource,
  readSources,
  readWords,
  stepOptions,
  type TextFlags,
} from "./flags.ts";
import { note, noteIgnored, print, reportFailure, withProgress } from "./output.ts";

export const SOURCE_HELP = `a text (- for stdin), annotated JSON, a corpus.db, a run directory, or ${STARTER_NAMES.join(", ")}`;

type Shared = TextFlags & MoveFlags & ClassFlags & { style?: NameStyle };

type NamesFlags = Shared &
  Omit<GenerateNamesOptions, "exclude" | "blocklist" | "like"> & {
    key?: string[];
    like?: string[];
    exclude?: string;
    blocklist?: string;
    defaultBlocklist: boolean;
  };

function addSharedFlags(command: Command): Command {
  return addClassFlags(command)
    .option("--seed <seed>", "any number or text; the same seed gives the same names")
    .option("--syllables <n,...>", "one count or several", numbers)
    .option("--style <style>", "title, upper or lower (default: title)", keyword);
}

function noteIdleShapeFlags(flags: NamesFlags, slots: ReturnType<typeof slotsIn>): void {
  const { syllables, minLength, maxLength, minDistance, maxConsonants, prefix, suffix } = flags;
  const { profile, maxFlips, temperature, frequencyWeight } = flags;
  if (slots.every(({ part }) => part)) {
    const walk = { profile, maxFlips, temperature, frequencyWeight };
    const shape = { syllables, minLength, maxLength, minDistance, maxConsonants };
    noteIgnored({ ...shape, ...walk }, "each slot holds one syllable");
  } else if (flags.like) noteIgnored({ syllables }, "--like takes the count from each name");
  if (slots[0]?.part === "end") noteIgnored({ prefix }, "the first slot is an :end");
  if (slots.at(-1)?.part === "start") noteIgnored({ suffix }, "the last slot is a :start");
}

export function addNamesCommand(program: Command): void {
  const command = program
    .command("names")
    .description("print distinct, pronounceable names, one a line")
    .argument("[source]", SOURCE_HELP, DEFAULT_STARTER)
    .option("-n, --count <n>", "how many (default: 10)", number)
    .option("--template <text>", 'fixed text with sources in braces, as in "Port {towns}"')
    .option("--like <name,...>", "names to find others like", (text, earlier: string[] = []) => [
      ...earlier,
      ...text.split(","),
    ])
    .addOption(
      new Option("--key <id>", "print this id's own, stable name; may be repeated")
        .argParser((key, earlier: string[] = []) => [...earlier, key])
        .conflicts(["count", "like", "profile", "maxFlips", "temperature", "frequencyWeight"]),
    );
  addSharedFlags(command)
    .option("--min-length <n>", "fewest letters in a name (default: 5)", number)
    .option("--max-length <n>", "most letters in a name (default: 10)", number)
    .option("--prefix <letters>", "how each name starts")
    .option("--suffix <letters>", "how each name ends")
    .option("--pattern <regex>", "what each name must match, in any letter case")
    .option("--exclude <file>", "names already taken, one a line")
    .option("--blocklist <file>", "more words that no name may contain, one a line")
    .option("--no-default-blocklist", "allow names that are offensive or sound so")
    .option("--min-distance <n>", "fewest edits from any source word, 0 to 3 (default: 1)", number)
    .option("--max-consonants <n>", "most consonants in a row (default: 3)", number);
  addMoveFlags(addTextFlags(command)).action(async (source: string, flags: NamesFlags) => {
    const { count, seed, syllables, style, minLength, maxLength, prefix, suffix, pattern } = flags;
    const slots = slotsIn(flags.template ?? "{}");
    const sources = slots.map(({ name }) => name || source);
    const corpora = await readSources(sources, flags);
    const corpus = corpora.get(source);
    if (command.args.length > 0 && slots.length > 0 && !corpus)
      note(`${source} is ignored, because the template has no {} for it`);
    noteIdleShapeFlags(flags, slots);
    const languages = [...corpora.values()].map(({ language }) => language);
    const offensive = flags.defaultBlocklist
      ? languages.flatMap((tag) => defaultBlocklist(tag))
      : [];
    const options = {
      ...{ corpus, seed, syllables, style, minLength, maxLength, prefix, suffix, pattern },
      template: flags.template,
      corpora: Object.fromEntries(corpora),
      allowRude: !flags.defaultBlocklist,
      nameClass: await readClass(flags),
      exclude: await readWords(flags.exclude, flags.template),
      blocklist: [...offensive, ...(await readWords(flags.blocklist))],
      minDistance: flags.minDistance,
      maxConsonants: flags.maxConsonants,
    };
    const search = { ...options, ...moveOptions(flags), count, like: flags.like };
    const result: GeneratedNames = await withProgress("Finding names", () =>
      flags.key
        ? { ok: true, names: flags.key.map((key) => nameFor(key, options)) }
        : generateNames(search),
    );
    print(flags, result, () => result.names);
    if (result.shortfall) reportFailure(result.shortfall.reason, result.shortfall.message);
  });
}

type CombineFlags = Shared &
  Omit<CombineOptions, "profile"> &
  Pick<SelectOptions, "mode" | "order"> & { keep?: number };

const WALK_ONLY = ["maxFlips", "temperature", "minLength", "maxLength", "neighborLimit"];

/** A flag that would change nothing is wrong usage. */
function refuseIdle(command: Command, names: string[], needed: string): void {
  for (const option of command.options) {
    const name = option.attributeName();
    if (names.includes(name) && command.getOptionValue(name) !== undefined)
      command.error(`error: ${option.long} needs ${needed}`);
  }
}

export function addCombineCommand(program: Command): void {
  const command = program
    .command("combine")
    .description("join syllables as they come and, with --class, select the best")
    .argument("<source>", SOURCE_HELP)
    .option("-n, --count <n>", "candidates for each syllable count (default: 10000)", number);
  addSharedFlags(command)
    .option("--keep <n>", "how many to select (default: 100)", number)
    .option("--mode <mode>", "hard or soft (default: hard)", keyword)
    .option("--order <order>", "of equal scores: alphabetical or random", keyword);
  addBoundFlags(addMoveFlags(addTextFlags(command), "flat (default), ")).action(
    async (source: string, flags: CombineFlags) => {
      const { count, seed, syllables, keep, mode, order } = flags;
      if (flags.class === undefined) refuseIdle(command, ["keep", "mode", "order"], "--class");
      if ((flags.profile ?? "flat") === "flat") {
        refuseIdle(command, WALK_ONLY, "a --profile that walks, such as custom");
        const { frequencyWeight: weight = 1 } = flags;
        if (weight < 0 || weight > 1)
          note(`--frequency-weight is taken as ${weight < 0 ? 0 : 1}, because the profile is flat`);
      }
      if (flags.json) noteIgnored({ style: flags.style }, "--json gives names as they are stored");
      const corpus = await readSource(source, flags);
      const nameClass = await readClass(flags);
      const options = { ...stepOptions(flags), count, seed, syllables };
      const candidates = await withProgress("Combining", () => combine(corpus, options));
      const selection =
        nameClass && select(candidates, { nameClass, count: keep, mode, order, seed });
      const shown = selection?.selected ?? candidates;
      print(flags, selection ?? candidates, () =>
        shown.map(({ name }) => renderName(name, flags.style)),
      );
      if (selection?.shortfall) {
        reportFailure(
          "space_exhausted",
          `only ${shown.length} candidates fit the class; raise --count`,
        );
      }
    },
  );
}
