import { access, constants } from "node:fs/promises";
import * as z from "zod";
import { versionProblem } from "../discovery/python.ts";
import { LANGUAGE_NAMES, type Runtime } from "../discovery/runtime.ts";
import { driverArguments } from "../drivers.ts";
import { RuntimeRegistryError } from "../errors.ts";
import { isWithin, type Machine, type Variables } from "../machine/machine.ts";
import { lastLines, type runProgram } from "../machine/run-program.ts";
import { parseJson } from "../text.ts";

const TIMEOUT_MS = { python: 10_000, r: 15_000 };

const answerSchema = z.object({
  version: z.string(),
  /** `sys.prefix` or the R home. */
  home: z.string(),
  /** Where packages are looked for, in order. */
  libraries: z.array(z.string()),
  /** What .pth files and import hooks add from outside the runtime's own folders. */
  editable: z.array(z.string()).default([]),
  siteLibraries: z.array(z.string()).default([]),
  externallyManaged: z.boolean().default(false),
  /** The pip wheel that ships with the interpreter. */
  bundledPip: z.string().nullish(),
});

export interface Probe extends z.infer<typeof answerSchema> {
  personalRLibraries?: string[];
}

/** Starts the interpreter to ask about itself. The caller has checked that it is enabled. */
export async function probe(
  machine: Machine,
  runtime: Runtime,
  env: Variables,
  run: typeof runProgram,
): Promise<Probe> {
  const { language, interpreterPath: command } = runtime;
  const fail = (reason: string): never => {
    throw new RuntimeRegistryError("RUNTIME_NOT_RUNNABLE", `${command} ${reason}`.trim());
  };
  const args = driverArguments(language, "probe");
  const result = await run({ command, args, env }, { timeoutMs: TIMEOUT_MS[language] });
  if (result.code !== 0) fail(`${result.ending}. ${lastLines(result.stderr)}`);

  // Profiles print banners, so only the tagged line counts.
  const line = /^runtime-probe (.*)$/m.exec(result.stdout)?.[1] ?? "";
  const answer =
    parseJson(line, answerSchema) ?? fail(`did not answer as ${LANGUAGE_NAMES[language]} does.`);
  const tooOld = language === "python" && versionProblem(answer.version);
  if (tooOld) fail(`cannot be used: ${tooOld}`);

  // A wrapper script could hand the work to another environment than the receipt names.
  const expected = runtime.rHome ?? (runtime.kind === "standalone" ? undefined : runtime.prefix);
  if (expected && (await machine.fs.realpath(answer.home)) !== expected) {
    fail(`starts the environment ${answer.home}, not ${expected}.`);
  }
  if (language === "python") return answer;
  return { ...answer, personalRLibraries: await personalLibraries(machine, runtime, answer) };
}

async function personalLibraries(
  machine: Machine,
  runtime: Runtime,
  answer: Probe,
): Promise<string[]> {
  const realpaths = async (paths: string[]): Promise<string[]> =>
    (await Promise.all(paths.map((path) => machine.fs.realpath(path)))).filter(
      (path) => path !== undefined,
    );
  const shared = await realpaths([runtime.rHome ?? answer.home, ...answer.siteLibraries]);
  const personal: string[] = [];
  for (const library of await realpaths(answer.libraries)) {
    const writable = await access(library, constants.W_OK).then(
      () => true,
      () => false,
    );
    if (writable && !shared.some((directory) => isWithin(machine, directory, library)))
      personal.push(library);
  }
  return personal;
}
