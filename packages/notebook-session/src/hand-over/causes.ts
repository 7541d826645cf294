import { isHidden } from "@benchwork/defaults/paths";

const MISSING_FILE =
  /No such file|does not exist|not found|cannot open|[Uu]nable to open|No module named|No objects to concat/;
const RANDOM =
  /\brandom\b|\bsample\w*\(|\br(?:norm|unif|binom|pois|exp)\(|shuffle|Random[A-Z]|train_test_split|KMeans/;
const SEEDED = /seed|random_state|(?:default_rng|Random|RandomState)\(\s*[^\s)]/;
const NEVER_SEEDED = /(?:default_rng|Random|RandomState)\(\s*\)|uuid[14]|urandom|secrets\./;
/** Seeding a generator of one's own leaves the shared one as it was. */
const SHARED_DRAW = /\brandom\.(?!seed|default_rng|Random|Generator)\w+\(/;
const SHARED_SEED = /\bseed\(/;
const CLOCK =
  /\btime(?:_ns)?\(|\bnow\(|\btoday\(|perf_counter|Sys\.(?:time|Date)|(?:system|proc)\.time/;

export const lacksFile = (output: string): boolean => MISSING_FILE.test(output);

/** What the check held back on purpose, if the cell's new output shows that it needed that. */
export function withheldIn(output: string): string | undefined {
  const advice = /^Sandbox: (.*--allow-\w+.*)$/m.exec(output)?.[1];
  if (!advice && /Connection refused|Couldn't connect to server/.test(output))
    return "It connects to a server. The user can allow it with --allow-network.";
  if (advice || !lacksFile(output)) return advice;
  const paths = [...output.matchAll(/['"‘]([^'"‘’\n]+)['"’]/g)].map(([, path]) => path as string);
  const [hidden, outside] = [paths.find(isHidden), paths.find((path) => /^(\/|\.\.\/)/.test(path))];
  if (hidden)
    return `It reads ${hidden}, which holds credentials and is never handed over. Give it a path outside the workspace, with --allow-read.`;
  return (
    outside &&
    `It reads ${outside} by a path outside its folder. Use a path within the workspace, or allow it with --allow-read.`
  );
}

/** `code` is that of the cell and of all that ran before it. */
export function likelyCause(code: string, output: string): string | undefined {
  if (lacksFile(output)) return "An input or a package is missing.";
  if (code.includes("[masked]")) return "A credential in the code was masked.";
  const lacksSeed = (draw: RegExp, seed: RegExp): boolean => draw.test(code) && !seed.test(code);
  if (NEVER_SEEDED.test(code) || lacksSeed(RANDOM, SEEDED) || lacksSeed(SHARED_DRAW, SHARED_SEED))
    return "It draws random numbers with no seed.";
  return CLOCK.test(code) ? "It reads the clock." : undefined;
}
