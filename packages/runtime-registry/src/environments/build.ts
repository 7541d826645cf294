import { basename } from "node:path";
import { condaId, LANGUAGE_NAMES, type Runtime, scopeOf } from "../discovery/runtime.ts";
import { invalidArgument, RuntimeRegistryError } from "../errors.ts";
import {
  assertEnabled,
  assertIntact,
  assertRunnable,
  type Catalog,
  LANGUAGES,
} from "../grants/catalog.ts";
import type { Launcher } from "../grants/launcher.ts";
import { findSandbox } from "../machine/sandbox.ts";
import type { NotebookLanguage } from "../shapes/schemas.ts";
import { managedSite } from "./confined.ts";
import { installedPackages } from "./installed.ts";
import type { Job, Occupants } from "./job.ts";
import type { Operation } from "./journal.ts";
import {
  deleteEnvironment,
  erasePrefix,
  readManifest,
  saveManifest,
  writeReadyMarker,
} from "./manifest.ts";
import { Micromamba } from "./micromamba.ts";
import { NativeInstaller } from "./native.ts";
import { DEFAULT } from "./sources/user-settings.ts";
import { condaName, condaSpec, interpreterPackage, type PackageSpec, parseSpecs } from "./specs.ts";

// Both are pinned, as conda-forge has a new interpreter months before it has the packages for it.
const DEFAULT_PACKAGES = {
  python: ["python=3.12", "pip", "ipython", "matplotlib-base", "nomkl"],
  r: ["r-base=4.5", "r-repr", "r-irdisplay"],
};

const nameOf = (spec: string): string => spec.split(/[\s=<>!~]/, 1)[0] ?? spec;

function defaultsOf({ options }: Job, language: NotebookLanguage): string[] {
  const packages = options.defaultPackages?.[language] ?? DEFAULT_PACKAGES[language];
  return [...packages, interpreterPackage(language)];
}

export function parseInitial(packages: string[], language: NotebookLanguage): PackageSpec[] {
  const asked =
    Array.isArray(packages) && packages.length === 0 ? [] : parseSpecs(packages, language);
  const withExtras = asked.find(({ extras }) => extras);
  if (withExtras) {
    throw new RuntimeRegistryError(
      "INVALID_PACKAGE_SPEC",
      `conda has no extras. Create the environment, then install ${withExtras.name}${withExtras.extras}.`,
    );
  }
  return asked;
}

function initialSpecs(job: Job, language: NotebookLanguage, asked: PackageSpec[]): string[] {
  const specs = asked.map((spec) => condaSpec(spec, language));
  for (const spec of defaultsOf(job, language))
    if (!specs.some((each) => nameOf(each) === nameOf(spec))) specs.push(spec);
  return specs;
}

/** Those that come from the user's own Python index, as they would in an install. */
async function leftToPip(
  job: Job,
  micromamba: Micromamba,
  runtime: Runtime,
  asked: PackageSpec[],
): Promise<PackageSpec[]> {
  const defaults = defaultsOf(job, runtime.language).map(nameOf);
  const added = asked.filter(({ name }) => !defaults.includes(condaName(name, runtime.language)));
  if (runtime.language !== "python" || added.length === 0) return [];
  if (!(await job.sources.methods(runtime)).includes("conda")) return added;
  if ((await job.sources.native(runtime)).some(({ origin }) => origin === DEFAULT)) return [];
  const { unsolvable } = await micromamba.plan("create", initialSpecs(job, "python", asked));
  return unsolvable ? added : [];
}

/** The caller holds the runtime's lease. */
export interface Builder {
  /** Given the folders that a sandboxed session's cells can write, the build is confined. */
  build(
    job: Job,
    name: string,
    runtime: Runtime,
    asked: PackageSpec[],
    workspaces?: string[],
  ): Promise<Runtime>;
  repair(job: Job, runtime: Runtime): Promise<void>;
}

export function createBuilder(
  catalog: Catalog,
  launcher: Launcher,
  occupants: Occupants,
  onRebuilt: (runtimeId: string) => void,
): Builder {
  const { machine, envs } = catalog;

  const build: Builder["build"] = async (job, name, runtime, asked, workspaces) => {
    // `micromamba create` would erase what is there. Case is ignored, as some file systems do.
    const isTaken = async (): Promise<boolean> =>
      (await machine.fs.list(envs)).some((each) => each.toLowerCase() === name.toLowerCase());
    const taken = new RuntimeRegistryError(
      "ENV_EXISTS",
      `There is already an environment named ${name}.`,
    );
    if (await isTaken()) throw taken;
    if (runtime.language === "r" && !machine.windows && /\s/.test(envs)) {
      throw invalidArgument(
        `conda's R cannot start from a path with a space, as in ${envs}. Choose another root.`,
      );
    }
    const standing = await catalog.standingOf(runtime);
    assertEnabled(standing);
    assertIntact(standing);
    const micromamba = await Micromamba.find(job, scopeOf(runtime));
    await job.sources.conda();
    const forPip = await leftToPip(job, micromamba, runtime, asked);
    const forConda = asked.filter((spec) => !forPip.includes(spec));
    const built = await job.journal.perform("materialize", runtime, async (operation) => {
      // Checked again, since other processes are kept out only once the journal has the record.
      if (await isTaken()) return false;
      // Clears the manifest that an environment deleted by hand leaves behind.
      await deleteEnvironment(scopeOf(runtime));
      job.site = await managedSite(runtime, workspaces);
      await micromamba.create(operation, initialSpecs(job, runtime.language, forConda));
      if (forPip.length > 0) {
        const made = await catalog.byId("python", runtime.envId);
        job.site = await managedSite(made, workspaces);
        const native = new NativeInstaller(job, launcher, made);
        await native.prepare(forPip);
        await native.install(operation, forPip);
      }
      await finish(job, operation, runtime);
      return true;
    });
    if (!built) throw taken;
    return runtime;
  };

  async function repair(job: Job, runtime: Runtime): Promise<void> {
    const external = runtime.provenance === "user-own";
    if (external) assertRunnable(runtime);
    assertEnabled(await catalog.assess(runtime.language, runtime.envId));
    if (!external) return rebuild(job, runtime);
    job.report("verifying", `Starting ${runtime.label}`);
    await launcher.probe(runtime, { fresh: true });
    await catalog.setMarker(scopeOf(runtime), undefined);
  }

  async function rebuild(job: Job, named: Runtime): Promise<void> {
    const prefix = scopeOf(named);
    const manifest = await readManifest(prefix);
    if (!manifest && (named.provenance !== "app-managed" || !(await machine.fs.stat(prefix)))) {
      throw new RuntimeRegistryError(
        "RUNTIME_NOT_FOUND",
        `${basename(prefix)} was never built to the end, so there is nothing to rebuild it from.`,
      );
    }
    const language = manifest?.language ?? named.language;
    const standing = await catalog.assess(language, condaId(machine, prefix, language));
    assertEnabled(standing);
    const micromamba = await Micromamba.find(job, prefix);
    job.site = await managedSite(standing.runtime);
    // What cannot be had, a source or the sandbox, is refused before anything is erased.
    if (job.site.workspaces) await findSandbox(machine);
    await job.sources.conda();
    if (manifest?.others.python?.length) await job.sources.python(standing.runtime);
    await job.journal.perform("upgrade", standing.runtime, async (operation) => {
      await catalog.setMarker(prefix, "interrupted-rebuild");
      await occupants.stopKernelsOn(prefix);
      await erasePrefix(prefix);
      if (manifest) await micromamba.recreate(operation, manifest.conda);
      else await micromamba.create(operation, initialSpecs(job, language, []));
      for (const each of LANGUAGES) {
        // CRAN serves only the current version of a package.
        const specs = (manifest?.others[each] ?? []).map(({ name, version }) => ({
          name,
          extras: "",
          constraint: each === "python" ? `==${version}` : "",
        }));
        if (specs.length === 0) continue;
        const runtime = await catalog.byId(each, condaId(machine, prefix, each));
        job.site = await managedSite(runtime);
        const native = new NativeInstaller(job, launcher, runtime);
        await native.prepare(specs);
        await native.install(operation, specs, { complete: true });
      }
      await finish(job, operation, standing.runtime);
    });
    onRebuilt(named.envId);
  }

  async function finish(job: Job, operation: Operation, planned: Runtime): Promise<void> {
    const { language, envId } = planned;
    job.report("verifying", `Starting ${LANGUAGE_NAMES[language]}`);
    const runtime = await catalog.byId(language, envId);
    await launcher.probe(runtime, { fresh: true });
    const prefix = scopeOf(runtime);
    await saveManifest(prefix, language, await installedPackages(catalog, launcher, runtime));
    await writeReadyMarker(prefix, operation.id);
    await catalog.setMarker(prefix, undefined);
  }

  return { build, repair };
}
