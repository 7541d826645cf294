import { join } from "node:path";
import { isRemote } from "../discovery/remote/address.ts";
import type { Runtime } from "../discovery/runtime.ts";
import { driverArguments } from "../drivers.ts";
import { RuntimeRegistryError } from "../errors.ts";
import type { Launcher } from "../grants/launcher.ts";
import type { Variables } from "../machine/machine.ts";
import { lastLines, type ProgramResult } from "../machine/run-program.ts";
import type { Job } from "./job.ts";
import type { Operation } from "./journal.ts";
import { readLibraries } from "./read-packages.ts";
import { type Method, nativeMethod } from "./sources/sources.ts";
import { isConfigured, redact, unusable } from "./sources/user-settings.ts";
import { canonicalName, type PackageSpec, pipSpec } from "./specs.ts";

const PIP_FLAGS = ["--no-input", "--disable-pip-version-check"];
// What pip logs before it goes on without an index. PyTorch's answers 403 for a name that it lacks.
const SKIPPED_INDEX =
  /Could not fetch URL (?!\S+: 404|https:..download\.pytorch\.org\S+: 403).*|The repository located at .* is being ignored/;

/** The language's own tool, pip or `install.packages`, at work on one runtime. */
export class NativeInstaller {
  readonly method: Method;
  readonly #job: Job;
  readonly #launcher: Launcher;
  readonly #runtime: Runtime;
  readonly #library: string;
  #locations: string[] = [];

  /** `library` is the R library to write to. Default: R's own. */
  constructor(job: Job, launcher: Launcher, runtime: Runtime, library?: string) {
    this.method = nativeMethod(runtime);
    this.#job = job;
    this.#launcher = launcher;
    this.#runtime = runtime;
    this.#library = library ?? join(runtime.rHome ?? "", "library");
  }

  /** Settles where packages will come from, and refuses a source that pip would pass over. */
  async prepare(specs: PackageSpec[]): Promise<void> {
    const job = this.#job;
    const sources = await job.sources.native(this.#runtime);
    job.turnTo(this.method, sources);
    this.#locations = sources.map(({ value }) => value);
    if (this.#runtime.language === "r") return;
    const { indexes, pinned, uv, variables } = await job.sources.python(this.#runtime);
    for (const { name } of specs) {
      const origin = pinned?.get(canonicalName(name));
      if (origin) throw unusable(origin, `${name} has a source of its own. Install it with uv.`);
    }
    if (!uv && variables.PIP_UPLOADED_PRIOR_TO && (await this.#pipRelease()) < 26)
      job.sources.ignore("uploaded-prior-to, which needs pip 26 or newer in the runtime");
    const remote = sources.filter((source) => isConfigured(source) && isRemote(source.value));
    // uv stops by itself at an index that fails.
    if (uv || remote.length === 0) return;
    job.report("resolving", `Asking ${remote.map(({ value }) => value).join(", ")}`);
    const [command, env] = [this.#runtime.interpreterPath, await this.#env(variables)];
    // An index can deny a single name, which pip then takes from another. Asking builds nothing.
    for (const { name } of indexes.length > 1 ? specs : specs.slice(0, 1)) {
      const args = await this.#pipArguments(["index", "versions", name, "-vv", "--retries=1"]);
      const { stdout, stderr } = await job.run(
        undefined,
        { command, args, env },
        { quiet: true, readable: this.#locations },
      );
      const problem = SKIPPED_INDEX.exec(stdout + stderr)?.[0];
      if (!problem) continue;
      const failed = remote.filter(({ value }) => redact(problem).includes(redact(value)));
      const origins = new Set((failed.length > 0 ? failed : remote).map(({ origin }) => origin));
      throw unusable([...origins].join(" or "), problem.replace(/ - skipping$/, ""));
    }
  }

  /** Checks the outcome on disk. With `complete`, pip adds no dependencies to the list. */
  install(operation: Operation, specs: PackageSpec[], { complete = false } = {}): Promise<void> {
    const names = specs.map(({ name }) => name);
    this.#job.report("installing", names.join(", "));
    if (this.#runtime.language === "r") return this.#installFromCran(operation, names);
    return this.#installWithPip(operation, specs, complete);
  }

  async remove(operation: Operation, names: string[]): Promise<void> {
    this.#job.report("removing", names.join(", "));
    const args =
      this.#runtime.language === "python"
        ? await this.#pipArguments(["uninstall", "--yes", ...names])
        : driverArguments("r", "packages", ["remove", this.#library, ...names]);
    await this.#run(operation, args);
  }

  /** pip and uv get no setting but ours, since any other could send the write elsewhere. */
  async #env(variables: Variables): Promise<Variables> {
    const own = Object.entries(await this.#launcher.environment(this.#runtime));
    return {
      ...Object.fromEntries(own.filter(([name]) => !/^(PIP|UV)_/i.test(name))),
      ...variables,
      // pip skips its files only for Python's spelling of the null device, which is not Node's.
      PIP_CONFIG_FILE: this.#job.machine.windows ? "nul" : "/dev/null",
    };
  }

  async #run(
    operation: Operation,
    args: string[],
    { variables = {}, uv }: { variables?: Variables; uv?: string } = {},
  ): Promise<ProgramResult> {
    const { interpreterPath, language } = this.#runtime;
    const program = { command: uv ?? interpreterPath, args, env: await this.#env(variables) };
    const result = await this.#job.run(operation, program, { readable: this.#locations });
    if (result.code === 0) return result;
    const tool = language === "r" ? "R" : uv ? "uv" : "pip";
    throw this.#job.failure(`${tool} ${result.ending}: ${lastLines(result.stderr)}`);
  }

  async #pipRelease(): Promise<number> {
    const { libraries, bundledPip } = await this.#launcher.probe(this.#runtime);
    const installed = await readLibraries(this.#job.machine, this.#runtime, libraries);
    const own = installed.find(({ name }) => name === "pip")?.version;
    return Number.parseInt(own ?? /pip-(\d+)[^/]*$/.exec(bundledPip ?? "")?.[1] ?? "0", 10);
  }

  /** A venv from uv has no pip, but its base interpreter ships one as a wheel, which runs as it is. */
  async #pipArguments(args: string[]): Promise<string[]> {
    const { libraries, bundledPip } = await this.#launcher.probe(this.#runtime);
    const found = await Promise.all(
      libraries.map((library) => this.#job.machine.fs.stat(join(library, "pip/__main__.py"))),
    );
    const entry = found.some(Boolean) ? ["-m", "pip"] : bundledPip && [join(bundledPip, "pip")];
    if (!entry) {
      throw new RuntimeRegistryError(
        "INSTALLER_UNAVAILABLE",
        `${this.#runtime.label} has no pip, and its base interpreter ships none. Install pip into it first.`,
      );
    }
    return ["-I", "-X", "utf8", ...entry, ...PIP_FLAGS, ...args];
  }

  async #installWithPip(
    operation: Operation,
    specs: PackageSpec[],
    complete: boolean,
  ): Promise<void> {
    const { machine } = this.#job;
    const sources = await this.#job.sources.python(this.#runtime);
    const request = ["install", ...(complete ? ["--no-deps"] : []), ...specs.map(pipSpec)];
    if (sources.indexes.length === 0) request.push("--no-index");
    const args = sources.uv
      ? [
          "pip",
          ...request,
          ...(sources.flags ?? []),
          "--no-config",
          `--python=${this.#runtime.interpreterPath}`,
        ]
      : await this.#pipArguments(request);
    await this.#run(operation, args, sources);

    this.#job.report("verifying", "Reading the installed packages");
    const { libraries } = await this.#launcher.probe(this.#runtime, { fresh: true });
    const installed = await readLibraries(machine, this.#runtime, libraries);
    const present = new Set(installed.map(({ name }) => canonicalName(name)));
    const absent = specs
      .map(({ name }) => name)
      .filter((name) => !present.has(canonicalName(name)));
    if (absent.length === 0) return;
    throw this.#job.failure(
      `pip reported success, but ${this.#runtime.label} cannot find ${absent.join(", ")}.`,
    );
  }

  async #installFromCran(operation: Operation, names: string[]): Promise<void> {
    const { machine, sources } = this.#job;
    // A failed upgrade puts the old version back, so being there is not enough: it must be new.
    const stampOf = async (name: string): Promise<number | undefined> =>
      (await machine.fs.stat(join(this.#library, name, "Meta/package.rds")))?.mtimeMs;
    const before = await Promise.all(names.map(stampOf));
    const args = driverArguments("r", "packages", ["install", this.#library, ...names]);
    const REPOSITORIES = (await sources.native(this.#runtime)).map(({ value }) => value).join("\n");
    const { stderr } = await this.#run(operation, args, { variables: { REPOSITORIES } });

    this.#job.report("verifying", `Reading ${this.#library}`);
    const after = await Promise.all(names.map(stampOf));
    const absent = names.filter((_, at) => after[at] === undefined || after[at] === before[at]);
    if (absent.length === 0) return;
    // The output of the packages that did install may come after the reason.
    const reason = stderr.match(/^(Warning|Error).*/gim)?.join("\n") ?? stderr;
    throw this.#job.failure(`R did not install ${absent.join(", ")}: ${lastLines(reason, 8)}`);
  }
}
