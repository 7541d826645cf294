import { type Runtime, scopeOf } from "../discovery/runtime.ts";
import { type Refusal, RuntimeRegistryError, refusalOf } from "../errors.ts";
import { Job } from "../packages/job.ts";
import { assertEnabled, assertLanguage, assertRunnable } from "../registry/catalog.ts";
import type { Context } from "../registry/context.ts";
import type { WorkOptions } from "../registry/events.ts";
import type { NotebookLanguage } from "../shapes/schemas.ts";
import { initialSpecs, materialize, rebuild } from "./build.ts";
import { managedPrefixes } from "./layout.ts";
import { deleteEnvironment } from "./manifest.ts";
import { defaultName, parseEnvName } from "./names.ts";

export interface CreateOptions extends WorkOptions {
  name: string;
  language: NotebookLanguage;
  /** Added to the language's default packages, or replacing those of the same name. */
  packages?: string[];
}

export type EnvironmentResult = { log: string } & ({ ok: true; runtimeId: string } | Refusal);

export function create(
  context: Context,
  { name, language, packages = [], ...work }: CreateOptions,
): Promise<EnvironmentResult> {
  return attempt(context, work, async (job) => {
    const trimmed = parseEnvName(name);
    const runtime = await futureRuntime(context, trimmed, language);
    const specs = initialSpecs(context, language, packages);
    return job.exclusively(runtime, () => materialize(job, trimmed, runtime, specs));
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
        : materialize(job, defaultName(language), runtime, initialSpecs(context, language, []));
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
    const prefixes = await managedPrefixes(catalog.machine, catalog.envs);
    if (runtime.missing && !prefixes.includes(prefix)) assertRunnable(runtime);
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
  assertLanguage(language);
  return catalog.byId(language, catalog.managedId(name, language));
}
