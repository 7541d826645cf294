import type { Command } from "commander";
import { type Analysis, analyze } from "../analysis/analyze.ts";
import { PROFILE_NAMES, type StepOptions } from "../walk/parameters.ts";
import { measureReach } from "../walk/reach.ts";
import { nextMoves, type WalkOptions, walk } from "../walk/walk.ts";
import {
  addBoundFlags,
  addMoveFlags,
  addTextFlags,
  type MoveFlags,
  moveOptions,
  number,
  readSource,
  stepOptions,
  type TextFlags,
} from "./flags.ts";
import { SOURCE_HELP } from "./name-commands.ts";
import { print, table } from "./output.ts";

export function addWalkCommands(program: Command): void {
  const overSource = (name: string, description: string): Command =>
    program.command(name).description(description).argument("<source>", SOURCE_HELP);

  const walkCommand = overSource("walk", "print random walks between similar syllables")
    .option("-n, --count <n>", "how many walks (default: 1)", number)
    .option("--steps <n>", "moves in each walk (default: 5)", number)
    .option("--start <syllable>", "where each walk begins (default: anywhere)")
    .option("--seed <seed>", "any number or text");
  addBoundFlags(addMoveFlags(addTextFlags(walkCommand))).action(printWalks);

  const nextCommand = overSource("next", "print the exact odds of each move from a syllable");
  addBoundFlags(addMoveFlags(addTextFlags(nextCommand.argument("<syllable>")))).action(printMoves);

  const reachCommand = overSource("reach", "measure how much of a corpus each profile gets to");
  reachCommand.option("--threshold <p>", "count moves likelier than this (default: 0.001)", number);
  addMoveFlags(addTextFlags(reachCommand)).action(printReach);

  addTextFlags(overSource("analyze", "describe a corpus")).action(
    async (source: string, flags: TextFlags) => {
      const analysis = analyze(await readSource(source, flags));
      print(flags, analysis, () => describeCorpus(analysis));
    },
  );
}

async function printWalks(source: string, flags: TextFlags & WalkOptions): Promise<void> {
  const { count, steps, start, seed } = flags;
  const options = { ...stepOptions(flags), count, steps, start, seed };
  const walks = walk(await readSource(source, flags), options);
  print(flags, walks, () => walks.map((syllables) => syllables.join("·")));
}

async function printMoves(
  source: string,
  syllable: string,
  flags: TextFlags & StepOptions,
): Promise<void> {
  const next = nextMoves(await readSource(source, flags), syllable, stepOptions(flags));
  const rows = [{ syllable: "(stay)", probability: next.stay }, ...next.moves];
  print(flags, next, () =>
    table(rows.map((row) => [row.syllable, row.probability.toPrecision(4)])),
  );
}

async function printReach(
  source: string,
  flags: TextFlags & MoveFlags & { threshold?: number },
): Promise<void> {
  const corpus = await readSource(source, flags);
  const options = { ...moveOptions(flags), threshold: flags.threshold };
  const isCustom = (flags.maxFlips ?? flags.temperature ?? flags.frequencyWeight) !== undefined;
  const chosen = flags.profile ?? (isCustom ? "custom" : undefined);
  const reaches = (chosen ? [chosen] : PROFILE_NAMES).map((profile) => {
    const { syllables: _, ...figures } = measureReach(corpus, { ...options, profile });
    return [profile, figures] as const;
  });
  print(flags, Object.fromEntries(reaches), () =>
    table([
      ["profile", "reach", "reachable", "perplexity"],
      ...reaches.map(([profile, { reach, unique_reachable, total, perplexity }]) => [
        profile,
        reach,
        `${unique_reachable} of ${total}`,
        perplexity.toFixed(1),
      ]),
    ]),
  );
}

function describeCorpus({ frequency, feature_saturation, summary }: Analysis): string[] {
  const lengths = Object.entries(summary.length_distribution);
  return table([
    [
      "syllables",
      `${summary.total} distinct, ${frequency.total_occurrences} in all, ${summary.hapax} seen once`,
    ],
    ["lengths", lengths.map(([length, [, percent]]) => `${length}: ${percent}%`).join(", ")],
    ["commonest", frequency.top_10.map(([syllable]) => syllable).join(" ")],
    ...Object.entries(summary.terrain).map(([axis, { score, label, exemplars }]) => [
      axis,
      `${score.toFixed(3)} ${label} (${exemplars.join(" ")})`,
    ]),
    ...Object.entries(feature_saturation).map(([name, share]) => [
      name,
      `${share.true_percentage.toFixed(1)}%`,
    ]),
  ]);
}
