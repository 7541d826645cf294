import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { type CondaRecord, parseCondaRecords } from "../discovery/conda.ts";
import { RuntimeRegistryError } from "../errors.ts";
import { childEnvironment } from "../grants/child-env.ts";
import { isFile, onPath } from "../machine/machine.ts";
import { replaceFile } from "../machine/replace-file.ts";
import { lastLines, type ProgramResult } from "../machine/run-program.ts";
import { withScratchDirectory } from "../machine/scratch.ts";
import { linesOf, parseJson } from "../text.ts";
import type { Job } from "./job.ts";
import type { Operation } from "./journal.ts";

const records = z.array(z.object({ name: z.string(), version: z.string() })).default([]);

const reportSchema = z.object({
  actions: z.object({ LINK: records, UNLINK: records }).optional(),
  solver_problems: z.array(z.string()).default([]),
  log_history: z.array(z.object({ message: z.string() })).catch([]),
});

type Report = z.infer<typeof reportSchema> & { failure?: RuntimeRegistryError };

export type Plan =
  { unsolvable: RuntimeRegistryError } | { touches: string[]; unsolvable?: undefined };

/** micromamba, at work on one prefix. */
export class Micromamba {
  readonly #job: Job;
  readonly #command: string;
  readonly #prefix: string;

  static async find(job: Job, prefix: string): Promise<Micromamba> {
    const { machine, options } = job;
    const commands = options.micromamba
      ? [resolve(options.micromamba)]
      : onPath(machine, "micromamba");
    for (const command of commands)
      if (await isFile(machine, command)) return new Micromamba(job, command, prefix);
    throw new RuntimeRegistryError(
      "INSTALLER_UNAVAILABLE",
      `micromamba was not found ${options.micromamba ? `at ${options.micromamba}` : "on PATH"}. Only managed environments need it: other runtimes can still be enabled, bound and installed into.`,
    );
  }

  private constructor(job: Job, command: string, prefix: string) {
    this.#job = job;
    this.#command = command;
    this.#prefix = prefix;
  }

  async create(operation: Operation, specs: string[]): Promise<void> {
    this.#job.report("resolving", `Solving and fetching ${specs.join(", ")}`);
    this.#job.turnTo("conda", (await this.#job.sources.conda()).channels);
    await this.#make(operation, specs);
  }

  /** The packages come from where they first came, whatever the channels are now. */
  recreate(operation: Operation, addresses: string[]): Promise<void> {
    this.#job.report("installing", `Restoring ${addresses.length} packages`);
    const channels = new Set(addresses.map((address) => address.replace(/(\/[^/]*){2}$/, "")));
    this.#job.turnTo(
      "conda",
      [...channels].map((value) => ({ value, origin: "the last build" })),
    );
    return withScratchDirectory(async (directory) => {
      const file = join(directory, "explicit.txt");
      await writeFile(file, ["@EXPLICIT", ...addresses, ""].join("\n"));
      await this.#make(operation, ["--file", file], [file, ...channels]);
    });
  }

  async linked(): Promise<CondaRecord[]> {
    return parseCondaRecords(await this.#job.machine.fs.list(join(this.#prefix, "conda-meta")));
  }

  async pin(pinned: CondaRecord[]): Promise<void> {
    const lines = pinned.map(({ name, version, build }) => `${name} ==${version} ${build}\n`);
    const file = join(this.#prefix, "conda-meta", "pinned");
    // A package's build could have left a link here, which would be written through.
    await rm(file, { force: true });
    await replaceFile(file, lines.join(""));
  }

  async plan(verb: "create" | "install" | "remove", specs: string[]): Promise<Plan> {
    this.#job.report("resolving", `Solving for ${specs.join(", ")}`);
    if (verb !== "remove") this.#job.turnTo("conda", (await this.#job.sources.conda()).channels);
    const { failure, actions, solver_problems } = await this.#run(undefined, verb, [
      "--dry-run",
      ...specs,
    ]);
    if (failure && solver_problems.length > 0 && !actions) return { unsolvable: failure };
    if (failure) throw failure;
    return {
      touches: [...(actions?.LINK ?? []), ...(actions?.UNLINK ?? [])].map(({ name }) => name),
    };
  }

  async change(operation: Operation, verb: "install" | "remove", specs: string[]): Promise<void> {
    this.#job.report(verb === "install" ? "installing" : "removing", specs.join(", "));
    await this.#apply(operation, verb, specs);
  }

  /** A sandbox can be given only a folder that exists, and `create` would want to replace that. */
  async #make(operation: Operation, args: string[], sources: string[] = []): Promise<void> {
    if (!this.#job.site?.workspaces) return this.#apply(operation, "create", args);
    await mkdir(join(this.#prefix, "conda-meta"), { recursive: true });
    await writeFile(join(this.#prefix, "conda-meta", "history"), "");
    await this.#apply(operation, "install", args, sources);
  }

  async #apply(
    operation: Operation,
    verb: string,
    args: string[],
    sources: string[] = [],
  ): Promise<void> {
    const stopWatching = await this.#watchLinks();
    const { failure, actions } = await this.#run(operation, verb, args, sources).finally(
      stopWatching,
    );
    for (const { name, version } of actions?.UNLINK ?? []) this.#job.note(`- ${name} ${version}`);
    for (const { name, version } of actions?.LINK ?? []) this.#job.note(`+ ${name} ${version}`);
    if (failure) throw failure;
  }

  /** With `--json` micromamba is silent until the end, but each package leaves a record. */
  async #watchLinks(): Promise<() => void> {
    const seen = new Set((await this.linked()).map(({ file }) => file));
    let watching = true;
    const timer = setInterval(async () => {
      for (const { file, name, version } of await this.linked().catch(() => [])) {
        if (watching && !seen.has(file))
          this.#job.report("installing", `Linked ${name} ${version}`);
        seen.add(file);
      }
    }, 250);
    return () => {
      watching = false;
      clearInterval(timer);
    };
  }

  async #run(
    operation: Operation | undefined,
    verb: string,
    rest: string[],
    sources: string[] = [],
  ): Promise<Report> {
    const { machine, options } = this.#job;
    // A home of its own keeps these environments out of the user's ~/.conda/environments.txt.
    // Confined scripts get another, since other environments are built from the cache in it.
    const isConfined = this.#job.site?.workspaces !== undefined;
    const home = join(options.root, isConfined ? "micromamba-sandboxed" : "micromamba");
    await mkdir(home, { recursive: true });
    await mkdir(dirname(this.#prefix), { recursive: true });
    const args = [verb, "--root-prefix", home, "--prefix", this.#prefix];
    const netrc = machine.env.NETRC ?? join(machine.home, ".netrc");
    const env = {
      ...childEnvironment(machine, options.childEnv ?? {}),
      HOME: home,
      USERPROFILE: home,
      ...(isConfined && { CONDA_PKGS_DIRS: join(home, "pkgs") }),
      ...((await machine.fs.stat(netrc)) && { NETRC: netrc }),
    };
    // `--rc-file` takes every word up to the next flag, so it cannot stand before the specs.
    const start = (flags: string[], readable: string[] = []): Promise<ProgramResult> =>
      this.#job.run(
        operation,
        { command: this.#command, args: [...args, ...flags, "-y", "--json", ...rest], env },
        { quiet: true, readable, writable: [home] },
      );
    const result = await withScratchDirectory(async (directory) => {
      if (verb === "remove") return start(["--no-rc", "--no-prune-deps"]);
      // Channels go in a private file, since an argument would show their passwords to other users.
      const file = join(directory, "condarc.yaml");
      const { condarc, channels } = await this.#job.sources.conda();
      await writeFile(file, JSON.stringify(condarc), { mode: 0o600 });
      const locations = [...channels.map(({ value }) => value), ...(condarc.channels ?? [])];
      return start(
        ["--rc-file", file],
        [file, ...sources, String(condarc.ssl_verify), ...locations],
      );
    });

    const { stdout } = result;
    const report =
      parseJson(stdout.slice(Math.max(0, stdout.search(/^\{/m))), reportSchema) ??
      reportSchema.parse({ log_history: [{ message: stdout }] });
    const messages = [...report.log_history.map(({ message }) => message), result.stderr];
    const said = [...new Set(linesOf(messages.join("\n")))].join("\n");
    if (said) this.#job.note(said);
    if (result.code === 0) return report;
    const reason = lastLines(said, 12) || report.solver_problems.join("; ");
    return { ...report, failure: this.#job.failure(`micromamba ${result.ending}: ${reason}`) };
  }
}
