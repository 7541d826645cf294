import { type Runtime, scopeOf } from "../discovery/runtime.ts";
import type { RuntimeRegistryError } from "../errors.ts";
import { assertLocal, assertRunnable, type Catalog } from "../grants/catalog.ts";
import type { Launcher } from "../grants/launcher.ts";
import type { StateStore } from "../machine/store.ts";
import type { EnvPackage } from "../shapes/schemas.ts";
import { createBuilder } from "./build.ts";
import { type ChangePackages, createPackageChanger } from "./change.ts";
import { installedPackages } from "./installed.ts";
import {
  type InstallerOptions,
  Job,
  type Occupants,
  type StartJob,
  type WorkspacesOf,
} from "./job.ts";
import { Journal } from "./journal.ts";
import { Leases } from "./leases.ts";
import { createManaged, type ManagedEnvironments } from "./managed.ts";
import { reconcile } from "./reconcile.ts";
import { type PackageSources, Sources } from "./sources/sources.ts";
import { UserSettings } from "./sources/user-settings.ts";

export interface Environments {
  managed(workspacesOf?: WorkspacesOf): ManagedEnvironments;
  changePackages: ChangePackages;
  packages(runtime: string, options?: { signal?: AbortSignal }): Promise<EnvPackage[]>;
  /** Where an install would look, or without a runtime, a new environment. Only R is started. */
  packageSources(runtime?: string, options?: { workspace?: string }): Promise<PackageSources>;
  /** Keeps installers out while `work` runs. It is told if an earlier one may still be writing. */
  use<T>(
    scope: string,
    signal: AbortSignal | undefined,
    work: (blocker?: Error) => Promise<T>,
  ): Promise<T>;
  resetJournal(): Promise<void>;
  /** Refuses waiting work, and resolves when the running work has ended. */
  close(reason: RuntimeRegistryError): Promise<void>;
}

/** First cleans up after any process that crashed while it changed an environment. */
export async function openEnvironments(
  catalog: Catalog,
  launcher: Launcher,
  store: StateStore,
  options: InstallerOptions,
  occupants: Occupants,
  onPackagesChanged: (runtimeId: string) => void,
  openWorkspaces: () => string[],
): Promise<Environments> {
  const leases = new Leases();
  const journal = new Journal(store, (record) => reconcile(catalog, launcher, record));
  const { machine } = catalog;
  function sourcesFor(workspace?: string): Sources {
    const workspaces = [
      ...openWorkspaces(),
      ...(workspace ? [machine.path.resolve(workspace)] : []),
    ];
    return new Sources(new UserSettings(machine, workspaces), options, launcher);
  }
  const startJob: StartJob = (work) =>
    new Job(machine, options, leases, journal, sourcesFor(work.workspace), work);
  const builder = createBuilder(catalog, launcher, occupants, onPackagesChanged);
  async function present(reference: string): Promise<Runtime> {
    const runtime = await catalog.resolve(reference);
    assertLocal(runtime);
    if (runtime.missing) assertRunnable(runtime);
    return runtime;
  }
  await journal.recover();
  return {
    managed: (workspacesOf) => createManaged(catalog, builder, occupants, startJob, workspacesOf),
    changePackages: createPackageChanger(catalog, launcher, occupants, startJob, onPackagesChanged),
    async packages(reference, { signal } = {}) {
      const runtime = await present(reference);
      const read = (): Promise<EnvPackage[]> => installedPackages(catalog, launcher, runtime);
      return leases.hold(scopeOf(runtime), "shared", signal, read);
    },
    packageSources: async (reference, { workspace } = {}) =>
      sourcesFor(workspace).preview(reference === undefined ? undefined : await present(reference)),
    use: (scope, signal, work) =>
      leases.hold(scope, "shared", signal, async () => work(await journal.blockerOf(scope))),
    resetJournal: () => journal.reset(),
    close: (reason) => leases.dispose(reason),
  };
}
