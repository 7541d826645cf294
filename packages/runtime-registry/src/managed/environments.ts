import { basename } from "node:path";
import { LANGUAGE_NAMES, type Runtime, scopeOf } from "../discovery/runtime.ts";
import { type Refusal, RuntimeRegistryError, refusalOf } from "../errors.ts";
import type { Operation } from "../journal/journal.ts";
import { installedPackages } from "../packages/installed.ts";
import { Job } from "../packages/job.ts";
import { installNatively } from "../packages/native.ts";
import { condaSpec, interpreterPackage, parseSpecs } from "../packages/specs.ts";
import { assertEnabled, assertRunnable, LANGUAGES } from "../registry/catalog.ts";
import type { Context } from "../registry/context.ts";
import type { WorkOptions } from "../registry/events.ts";
import type { NotebookLanguage } from "../shapes/schemas.ts";
import {
  deleteEnvironment,
  erasePrefix,
  readManifest,
  saveManifest,
  writeReadyMarker,
} from "./manifest.ts";
import { Micromamba } from "./micromamba.ts";
import { defaultName, parseEnvName } from "./names.ts";

export interface CreateOptions extends WorkOptions {
  name: string;
  language: NotebookLanguage;
  /** Added to the language's default packages, or replacing those of the same name. */
  packages?: string[];
}

export type EnvironmentResult = { log: string } & ({ ok: true; runtimeId: string } | Refusal);

const DEFAULT_PACKAGES = {
  python: ["python=3.12", "pip", "matplotlib-base", "nomkl"],
  r: ["r-base"],
};

export function create(
  context: Context,
  { name, language, packages = [], ...work }: CreateOptions,
): Promise<EnvironmentResult> {
  return attempt(context, work, async (job) => {
    const runtime = await futureRuntime(context, parseEnvName(name), language);
    const specs = initialSpecs(context, language, packages);
    return job.exclusively(runtime, () => materialize(job, runtime, specs));
  });
}

export function createDefault(
  context: Context,
  language: NotebookLanguage,
  work: WorkOptions,
): Promise<EnvironmentResult> {
  return attempt(context, work, async (job) => {
    const runtime = await futureRuntime(context, defaultName(language), language);
    if (runtime.problem === undefined) return runtime;
    return job.exclusively(runtime, async () => {
      const builtMeanwhile =
        (await context.catalog.byId(language, runtime.envId)).problem === undefined;
      return builtMeanwhile
        ? runtime
        : materialize(job, runtime, initialSpecs(context, language, []));
    });
  });
}

export function remove(
  context: Context,
  reference: string,
  work: WorkOptions,
): Promise<EnvironmentResult> {
  const { catalog, journal, sessions } = context;
  return attempt(context, work, async (job) => {
    const runtime = await catalog.resolve(reference);
    const prefix = scopeOf(runtime);
    if (
      runtime.missing &&
      !(await catalog.machine.fs.stat(prefix)) &&
      !(await readManifest(prefix))
    )
      assertRunnable(runtime);
    if (runtime.provenance !== "agent-created") {
      const owner =
        runtime.provenance === "user-own" ? "is the user's own" : "is a default environment";
      throw new RuntimeRegistryError(
        "ENV_NOT_REMOVABLE",
        `${runtime.label} ${owner}. Only named environments can be removed.`,
      );
    }
    const assertUnused = (): void => {
      const users = [...sessions].filter(({ languages }) =>
        Object.values(languages).some((state) => state.uses(prefix)),
      );
      if (users.length === 0) return;
      throw new RuntimeRegistryError(
        "ENV_IN_USE",
        `${runtime.label} is in use by ${users.length} session(s). Switch or close them first.`,
      );
    };
    assertUnused();
    return job.exclusively(runtime, async () => {
      assertUnused();
      job.report("removing", `Deleting ${prefix}`);
      await journal.perform("remove", runtime, async () => {
        await deleteEnvironment(prefix);
        await catalog.setMarker(prefix, undefined);
      });
      return runtime;
    });
  });
}

export function repair(
  context: Context,
  reference: string,
  work: WorkOptions,
): Promise<EnvironmentResult> {
  const { catalog, launcher } = context;
  return attempt(context, work, async (job) => {
    const runtime = await catalog.resolve(reference);
    return job.exclusively(runtime, async () => {
      const external = runtime.provenance === "user-own";
      if (external) assertRunnable(runtime);
      assertEnabled(await catalog.assess(runtime.language, runtime.envId));
      if (!external) return rebuild(job, runtime);
      job.report("verifying", `Starting ${runtime.label}`);
      await launcher.probe(runtime, { fresh: true });
      await catalog.setMarker(scopeOf(runtime), undefined);
      return runtime;
    });
  });
}

async function attempt(
  context: Context,
  work: WorkOptions,
  action: (job: Job) => Promise<Runtime>,
): Promise<EnvironmentResult> {
  const job = new Job(context, work);
  try {
    const { envId } = await action(job);
    return { ok: true, runtimeId: envId, log: job.log };
  } catch (error) {
    return { ...refusalOf(error), log: job.log };
  }
}

async function futureRuntime(
  { catalog }: Context,
  name: string,
  language: NotebookLanguage,
): Promise<Runtime> {
  if (!LANGUAGES.includes(language)) {
    throw new RuntimeRegistryError(
      "INVALID_ARGUMENT",
      `Expected the language "python" or "r"; got ${JSON.stringify(language)}.`,
    );
  }
  return catalog.byId(language, catalog.managedId(name, language));
}

function initialSpecs(
  { options }: Context,
  language: NotebookLanguage,
  packages: string[],
): string[] {
  const asked =
    Array.isArray(packages) && packages.length === 0 ? [] : parseSpecs(packages, language);
  const withExtras = asked.find(({ extras }) => extras);
  if (withExtras) {
    throw new RuntimeRegistryError(
      "INVALID_PACKAGE_SPEC",
      `conda has no extras. Create the environment, then install ${withExtras.name}${withExtras.extras}.`,
    );
  }
  const specs = [...asked.map((spec) => condaSpec(spec, language))];
  const nameOf = (spec: string): string => spec.split(/[\s=<>!~]/, 1)[0] ?? spec;
  for (const spec of [
    ...(options.defaultPackages?.[language] ?? DEFAULT_PACKAGES[language]),
    interpreterPackage(language),
  ]) {
    if (!specs.some((each) => nameOf(each) === nameOf(spec))) specs.push(spec);
  }
  return specs;
}

async function materialize(job: Job, runtime: Runtime, specs: string[]): Promise<Runtime> {
  const { catalog, journal } = job.context;
  const name = runtime.name ?? basename(runtime.envId);
  // `micromamba create` would erase what is there. Case is ignored, as some file systems do.
  const isTaken = async (): Promise<boolean> =>
    runtime.provenance === "user-own" ||
    (await catalog.machine.fs.list(catalog.envs)).some(
      (each) => each.toLowerCase() === name.toLowerCase(),
    );
  const taken = new RuntimeRegistryError(
    "ENV_EXISTS",
    `There is already an environment named ${name}.`,
  );
  if (await isTaken()) throw taken;
  assertEnabled(await catalog.standingOf(runtime));
  const micromamba = await Micromamba.find(job, scopeOf(runtime));
  const built = await journal.perform("materialize", runtime, async (operation) => {
    // Only now are other processes kept out.
    if (await isTaken()) return false;
    await micromamba.create(operation, specs);
    await finishBuild(job, operation, runtime);
    return true;
  });
  if (!built) throw taken;
  return runtime;
}

async function rebuild(job: Job, named: Runtime): Promise<Runtime> {
  const { catalog, journal, sessions } = job.context;
  const prefix = scopeOf(named);
  const manifest = await readManifest(prefix);
  if (
    !manifest &&
    (named.provenance !== "app-managed" || !(await catalog.machine.fs.stat(prefix)))
  ) {
    throw new RuntimeRegistryError(
      "RUNTIME_NOT_FOUND",
      `${basename(prefix)} was never built to the end, so there is nothing to rebuild it from.`,
    );
  }
  const language = manifest?.language ?? named.language;
  const { runtime, ...standing } = await catalog.assess(
    language,
    catalog.managedId(basename(prefix), language),
  );
  assertEnabled({ runtime, ...standing });
  const micromamba = await Micromamba.find(job, prefix);
  await journal.perform("upgrade", runtime, async (operation) => {
    await catalog.setMarker(prefix, "interrupted-rebuild");
    await Promise.all(
      [...sessions].map((session) => session.stopKernels(({ slot }) => slot.isOn(prefix))),
    );
    await erasePrefix(prefix);
    if (manifest) await micromamba.recreate(operation, manifest.conda);
    else await micromamba.create(operation, initialSpecs(job.context, language, []));
    if (manifest?.others.length) {
      // CRAN serves only the current version of a package.
      const specs = manifest.others.map(({ name, version }) => ({
        name,
        extras: "",
        constraint: language === "python" ? `==${version}` : "",
      }));
      await installNatively(job, operation, await catalog.byId(language, runtime.envId), specs, {
        dependencies: false,
      });
    }
    await finishBuild(job, operation, runtime);
  });
  job.context.emit({ type: "packages", runtimeId: named.envId });
  return named;
}

async function finishBuild(
  job: Job,
  operation: Operation,
  { language, envId }: Runtime,
): Promise<void> {
  const { catalog, launcher } = job.context;
  job.report("verifying", `Starting ${LANGUAGE_NAMES[language]}`);
  const runtime = await catalog.byId(language, envId);
  await launcher.probe(runtime, { fresh: true });
  const prefix = scopeOf(runtime);
  await saveManifest(prefix, language, await installedPackages(job.context, runtime));
  await writeReadyMarker(prefix, operation.id);
  await catalog.setMarker(prefix, undefined);
}
