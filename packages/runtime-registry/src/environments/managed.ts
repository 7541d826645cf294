import { managedPrefixes } from "../discovery/managed-layout.ts";
import { defaultName, parseEnvName } from "../discovery/managed-names.ts";
import { type Runtime, scopeOf } from "../discovery/runtime.ts";
import { type Refusal, RuntimeRegistryError, refusalOf } from "../errors.ts";
import { assertLanguage, assertLocal, assertRunnable, type Catalog } from "../grants/catalog.ts";
import type { NotebookLanguage } from "../shapes/schemas.ts";
import { type Builder, parseInitial } from "./build.ts";
import type { Job, Occupants, StartJob, WorkOptions, WorkspacesOf } from "./job.ts";
import { deleteEnvironment } from "./manifest.ts";
import type { PackageSources } from "./sources/sources.ts";

export interface CreateOptions extends WorkOptions {
  /**
   * Up to 64 ASCII letters, digits, `.`, `_` and `-`, starting with a letter or digit. `python`, `r`,
   * `default-python`, `default-r` and Windows' device names are reserved.
   */
  name: string;
  language: NotebookLanguage;
  /** Added to the language's default packages, or replacing those of the same name. */
  packages?: string[];
}

export type EnvironmentResult = { log: string } & Partial<PackageSources> &
  ({ ok: true; runtimeId: string } | Refusal);

export interface ManagedEnvironments {
  /** Builds a managed environment. It is not bound. */
  create(options: CreateOptions): Promise<EnvironmentResult>;
  /** Builds `default-python` or `default-r`, unless it is there. */
  createDefault(language: NotebookLanguage, options?: WorkOptions): Promise<EnvironmentResult>;
  remove(runtime: string, options?: WorkOptions): Promise<EnvironmentResult>;
  /** Rebuilds a managed environment. An external one is only started again, and cleared. */
  repair(runtime: string, options?: WorkOptions): Promise<EnvironmentResult>;
}

export function createManaged(
  catalog: Catalog,
  builder: Builder,
  occupants: Occupants,
  startJob: StartJob,
  workspacesOf?: WorkspacesOf,
): ManagedEnvironments {
  async function perform(
    work: WorkOptions | undefined,
    action: (job: Job) => Promise<Runtime>,
  ): Promise<EnvironmentResult> {
    const job = startJob(work ?? {});
    try {
      return { ok: true, runtimeId: (await action(job)).envId, ...job.asked, log: job.log };
    } catch (error) {
      return { ...refusalOf(error), ...job.asked, log: job.log };
    }
  }

  function futureRuntime(name: string, language: NotebookLanguage): Promise<Runtime> {
    assertLanguage(language);
    return catalog.byId(language, catalog.managedId(name, language));
  }

  function assertUnused(runtime: Runtime): void {
    const users = occupants.countUsing(scopeOf(runtime));
    if (users === 0) return;
    throw new RuntimeRegistryError(
      "ENV_IN_USE",
      `${runtime.label} is in use by ${users} session(s). Switch or close them first.`,
    );
  }

  return {
    create: ({ name, language, packages = [], ...work }) =>
      perform(work, async (job) => {
        const trimmed = parseEnvName(name);
        const runtime = await futureRuntime(trimmed, language);
        const specs = parseInitial(packages, language);
        return job.exclusively(runtime, async () =>
          builder.build(job, trimmed, runtime, specs, await workspacesOf?.()),
        );
      }),

    createDefault: (language, work) =>
      perform(work, async (job) => {
        const name = defaultName(language);
        const runtime = await futureRuntime(name, language);
        if (runtime.problem === undefined) return runtime;
        return job.exclusively(runtime, async () => {
          // Another request may have built it during the wait.
          if ((await futureRuntime(name, language)).problem === undefined) return runtime;
          return builder.build(job, name, runtime, []);
        });
      }),

    remove: (reference, work) =>
      perform(work, async (job) => {
        const runtime = await catalog.resolve(reference);
        const prefix = scopeOf(runtime);
        const prefixes = await managedPrefixes(catalog.machine, catalog.envs);
        if (runtime.missing && !prefixes.includes(prefix)) assertRunnable(runtime);
        if (runtime.provenance !== "agent-created") {
          const owner =
            runtime.provenance === "user-own" ? "the user's own" : "a default environment";
          throw new RuntimeRegistryError(
            "ENV_NOT_REMOVABLE",
            `${runtime.label} is ${owner}. Only named environments can be removed.`,
          );
        }
        assertUnused(runtime);
        return job.exclusively(runtime, async () => {
          assertUnused(runtime);
          job.report("removing", `Deleting ${prefix}`);
          await job.journal.perform("remove", runtime, async () => {
            await deleteEnvironment(prefix);
            await catalog.forgetManaged(prefix);
          });
          return runtime;
        });
      }),

    repair: (reference, work) =>
      perform(work, async (job) => {
        const runtime = await catalog.resolve(reference);
        assertLocal(runtime);
        await job.exclusively(runtime, () => builder.repair(job, runtime));
        return runtime;
      }),
  };
}
