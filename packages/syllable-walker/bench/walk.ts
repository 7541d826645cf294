import { type Corpus, measureReach, PROFILES, type ProfileName, walk } from "../dist/index.js";
import { corpusOfSize } from "./corpora.ts";
import { coldAndWarm, median, type Row, timed } from "./measure.ts";

const profiles = Object.keys(PROFILES) as ProfileName[];

async function stepRates(corpus: Corpus): Promise<string> {
  const rates: number[] = [];
  for (const profile of profiles) {
    const times: number[] = [];
    for (let run = 0; run < 5; run++) {
      const [time] = await timed(() => {
        for (let seed = 0; seed < 20; seed++)
          walk(corpus, { profile, seed, count: 50, steps: 1000 });
      });
      times.push(time);
    }
    rates.push(1000 / median(times));
  }
  return `${Math.min(...rates).toFixed(1)} to ${Math.max(...rates).toFixed(1)} million`;
}

export async function benchWalk(size: number): Promise<Row[]> {
  const made = corpusOfSize(size);
  const times: number[] = [];
  for (let run = 0; run < 4; run++) {
    // A new object, so that no index is cached for it.
    const corpus = run === 3 ? made : { ...made };
    times.push(
      (await timed(() => profiles.map((profile) => measureReach(corpus, { profile }))))[0],
    );
    globalThis.gc?.();
  }
  const label = `${made.syllables.length.toLocaleString("en")} syllables (${new Set(made.signatures).size} signatures)`;
  return [
    [`${label}: index and four reaches`, coldAndWarm(times)],
    [`${label}: steps a second`, await stepRates(made)],
    [
      `${label}: peak memory of the process`,
      `${((process.resourceUsage().maxRSS * 1024) / 1e6).toFixed(0)} MB`,
    ],
  ];
}
