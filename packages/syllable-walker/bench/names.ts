import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CONTENDERS, PROGRAM } from "./contenders.mjs";
import { median, ms, type Row, readDictionary, timed } from "./measure.ts";

const ROUNDS = 40;
const FIRST_CALLS = 9;

const triplesOf = (word: string): string[] =>
  Array.from(word, (_, place) => `^${word}$`.slice(place, place + 3));

/** Plausible: each letter triple, marks included, occurs 5 times or more in the dictionary. */
function createJudge(): (names: readonly string[]) => string {
  const counts = new Map<string, number>();
  for (const triple of readDictionary().flatMap(triplesOf))
    counts.set(triple, (counts.get(triple) ?? 0) + 1);
  return (names) => {
    const plausible = names.filter((name) =>
      triplesOf(name).every((one) => (counts.get(one) ?? 0) >= 5),
    );
    const share = ((100 * plausible.length) / names.length).toFixed(1);
    const length = (names.join("").length / names.length).toFixed(1);
    return `${share}% plausible, ${new Set(names).size} distinct, mean length ${length}`;
  };
}

/** The contenders take turns, and the first is the peer. */
export async function benchNames(): Promise<Row[]> {
  const data = process.env.BENCHWORK_DATA;
  if (!data) return [["Names", "skipped: set BENCHWORK_DATA"]];
  const file = join(data, "syllable-walker", "alice-en.txt");
  const text = readFileSync(file, "utf8");
  const results = Object.entries(CONTENDERS).map(([label, run]) => ({
    label,
    run,
    warm: [] as number[],
    first: [] as number[],
    names: [] as string[],
  }));
  for (let seed = 0; seed < ROUNDS; seed++) {
    for (const result of results) {
      const [time, names] = await timed(() => result.run(text, seed));
      if (seed > 0) result.warm.push(time);
      result.names = names;
    }
  }
  for (let call = 0; call < FIRST_CALLS; call++) {
    for (const { label, first } of results)
      first.push(Number(execFileSync(process.execPath, [PROGRAM, label, file])));
  }
  const judge = createJudge();
  const againstPeer = (times: number[], peer: number[] = []): string =>
    `${ms(median(times))} (${(median(times) / median(peer)).toFixed(2)}×)`;
  const [peer] = results;
  return results.map(({ label, warm, first, names }) => [
    `10,000 names: ${label}`,
    `${againstPeer(warm, peer?.warm)}, first call ${againstPeer(first, peer?.first)}; ${judge(names)}`,
  ]);
}
