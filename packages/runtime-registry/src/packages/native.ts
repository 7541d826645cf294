import { devNull } from "node:os";
import { join, resolve } from "node:path";
import type { Runtime } from "../discovery/runtime.ts";
import { driverArguments } from "../drivers.ts";
import { RuntimeRegistryError } from "../errors.ts";
import type { Operation } from "../journal/journal.ts";
import { lastLines, type ProgramResult } from "../process/run-program.ts";
import type { Job } from "./job.ts";
import { readLibraries } from "./read-packages.ts";
import { canonicalName, type PackageSpec, pipSpec } from "./specs.ts";

const CRAN = "https://cloud.r-project.org";

export interface NativeOptions {
  /** The R library to write to. Default: R's own. */
  library?: string;
  /** False when the list is known to be complete. */
  dependencies?: boolean;
}

/** Installs with the language's own tool, pip or `install.packages`, and checks the outcome on disk. */
export function installNatively(
  job: Job,
  operation: Operation,
  runtime: Runtime,
  specs: PackageSpec[],
  options: NativeOptions = {},
): Promise<void> {
  job.report("installing", specs.map(({ name }) => name).join(", "));
  return (runtime.language === "python" ? installWithPip : installFromCran)(
    job,
    operation,
    runtime,
    specs,
    options,
  );
}

export async function removeNatively(
  job: Job,
  operation: Operation,
  runtime: Runtime,
  names: string[],
): Promise<void> {
  job.report("removing", names.join(", "));
  const args =
    runtime.language === "python"
      ? await pipArguments(job, runtime, ["uninstall", "--yes", ...names])
      : driverArguments("r", "packages", ["remove", ownLibrary(runtime), ...names]);
  await runInterpreter(job, operation, runtime, args);
}

const ownLibrary = ({ rHome = "" }: Runtime): string => join(rHome, "library");

async function runInterpreter(
  job: Job,
  operation: Operation,
  runtime: Runtime,
  args: string[],
): Promise<ProgramResult> {
  // --isolated leaves the machine's and the environment's pip.conf, which can redirect the write.
  const env = { ...(await job.context.launcher.environment(runtime)), PIP_CONFIG_FILE: devNull };
  const result = await job.run(operation, { command: runtime.interpreterPath, args, env });
  if (result.code === 0) return result;
  throw job.failure(
    `${runtime.language === "python" ? "pip" : "R"} ${result.ending}: ${lastLines(result.stderr)}`,
  );
}

/** A venv from uv has no pip, but its base interpreter ships one as a wheel, which runs as it is. */
async function pipArguments({ context }: Job, runtime: Runtime, args: string[]): Promise<string[]> {
  const { libraries, bundledPip } = await context.launcher.probe(runtime);
  const { fs } = context.catalog.machine;
  const found = await Promise.all(
    libraries.map((library) => fs.stat(join(library, "pip/__main__.py"))),
  );
  const entry = found.some(Boolean) ? ["-m", "pip"] : bundledPip && [join(bundledPip, "pip")];
  if (!entry) {
    throw new RuntimeRegistryError(
      "INSTALLER_UNAVAILABLE",
      `${runtime.label} has no pip, and its base interpreter ships none. Install pip into it first.`,
    );
  }
  return [
    "-I",
    "-X",
    "utf8",
    ...entry,
    "--isolated",
    "--no-input",
    "--disable-pip-version-check",
    ...args,
  ];
}

async function installWithPip(
  job: Job,
  operation: Operation,
  runtime: Runtime,
  specs: PackageSpec[],
  { dependencies = true }: NativeOptions,
): Promise<void> {
  const { options, catalog, launcher } = job.context;
  const { pipIndexUrl, pipFindLinks = [] } = options;
  const certificate = catalog.machine.env.PIP_CERT;
  const args = await pipArguments(job, runtime, [
    "install",
    ...(pipIndexUrl === false ? ["--no-index"] : []),
    ...(pipIndexUrl ? [`--index-url=${pipIndexUrl}`] : []),
    ...pipFindLinks.map((link) => `--find-links=${link.includes("://") ? link : resolve(link)}`),
    ...(certificate ? [`--cert=${certificate}`] : []),
    ...(dependencies ? [] : ["--no-deps"]),
    ...specs.map(pipSpec),
  ]);
  await runInterpreter(job, operation, runtime, args);

  job.report("verifying", "Reading the installed packages");
  const { libraries } = await launcher.probe(runtime, { fresh: true });
  const present = new Set(
    (await readLibraries(catalog.machine, runtime, libraries)).map(({ name }) =>
      canonicalName(name),
    ),
  );
  const absent = specs
    .filter(({ name }) => !present.has(canonicalName(name)))
    .map(({ name }) => name);
  if (absent.length > 0)
    throw job.failure(
      `pip reported success, but ${runtime.label} cannot find ${absent.join(", ")}.`,
    );
}

async function installFromCran(
  job: Job,
  operation: Operation,
  runtime: Runtime,
  specs: PackageSpec[],
  { library = ownLibrary(runtime) }: NativeOptions,
): Promise<void> {
  const { options, catalog } = job.context;
  const names = specs.map(({ name }) => name);
  // A failed upgrade puts the old version back, so being there is not enough: it must be new.
  const stamps = (): Promise<(number | undefined)[]> =>
    Promise.all(
      names.map(
        async (name) =>
          (await catalog.machine.fs.stat(join(library, name, "Meta/package.rds")))?.mtimeMs,
      ),
    );
  const before = await stamps();
  const args = driverArguments("r", "packages", [
    "install",
    library,
    options.cranRepository ?? CRAN,
    ...names,
  ]);
  const { stderr } = await runInterpreter(job, operation, runtime, args);

  job.report("verifying", `Reading ${library}`);
  const after = await stamps();
  const absent = names.filter(
    (_, index) => after[index] === undefined || after[index] === before[index],
  );
  if (absent.length > 0)
    throw job.failure(`R did not install ${absent.join(", ")}: ${lastLines(stderr, 8)}`);
}
