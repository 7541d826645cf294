import { scopeOf } from "../discovery/runtime.ts";
import { type Refusal, RuntimeRegistryError, refusalOf } from "../errors.ts";
import type { Catalog, Standing } from "../grants/catalog.ts";
import type { Launcher } from "../grants/launcher.ts";
import { confirm, standingOf, type Target } from "../grants/target.ts";
import type { EnvPackage, RuntimeTargetReceipt } from "../shapes/schemas.ts";
import { siteOf } from "./confined.ts";
import { installedPackages } from "./installed.ts";
import type { Job, Occupants, StartJob, WorkOptions, WorkspacesOf } from "./job.ts";
import { saveManifest } from "./manifest.ts";
import { NativeInstaller } from "./native.ts";
import { interpretersOf, planChange, type Recipe } from "./plan.ts";
import { checkPolicy, type PackageAction } from "./policy.ts";
import type { PackageSources } from "./sources/sources.ts";
import type { PackageSpec } from "./specs.ts";

export interface PackageChange {
  name: string;
  /** The version. Absent before an addition and after a removal. */
  before?: string;
  after?: string;
}

interface Effects {
  /** Absent when no installer ran. */
  method?: Recipe["method"];
  /** conda could not provide the packages, so pip or `install.packages` was used. */
  fallbackUsed: boolean;
  /** A live kernel may have loaded something that has since been replaced or removed. */
  needsRestart: boolean;
  /** Each version that differs, after a failure too. */
  changes: PackageChange[];
  /** An uninstall was refused, since it would have taken these too. */
  dependents?: string[];
}

/** `log` is the last 64 Ki characters of the installers' output, with passwords masked. */
export type InstallResult = Effects &
  Partial<PackageSources> & { target: RuntimeTargetReceipt; log: string } & (
    | { ok: true }
    | Refusal
  );

/** `locate` says where the change would go now. It is asked again after the wait for the lease. */
export type ChangePackages = (
  action: PackageAction,
  specs: string[],
  work: WorkOptions,
  locate: (when: "first" | "again") => Promise<Target>,
  workspacesOf?: WorkspacesOf,
) => Promise<InstallResult>;

export function createPackageChanger(
  catalog: Catalog,
  launcher: Launcher,
  occupants: Occupants,
  startJob: StartJob,
  onChanged: (runtimeId: string) => void,
): ChangePackages {
  /** Fills in `effects` as it goes, since a failed install has them too. */
  async function apply(
    job: Job,
    action: PackageAction,
    standing: Standing,
    specs: PackageSpec[],
    effects: Effects,
  ): Promise<void> {
    const { runtime, marker, installLibrary } = standing;
    const scope = scopeOf(runtime);
    const before = await installedPackages(catalog, launcher, runtime);
    const native = new NativeInstaller(job, launcher, runtime, installLibrary);
    const { run, ...how } = await planChange(job, native, action, runtime, specs, before);
    if (how.dependents) {
      effects.dependents = how.dependents;
      throw new RuntimeRegistryError(
        "UNINSTALL_NOT_ALLOWED",
        `That would also remove what depends on it: ${how.dependents.join(", ")}. Name those too.`,
      );
    }
    Object.assign(effects, how);

    const failure = await job.journal.perform("install", runtime, async (operation) => {
      const onFallback = (method: Recipe["method"]): void => {
        Object.assign(effects, { method, fallbackUsed: true });
      };
      const failure = await run(operation, onFallback).catch((error: unknown) => error);
      const after = await installedPackages(catalog, launcher, runtime);
      effects.changes = difference(before, after);
      const replaced = effects.changes.some((change) => change.before !== undefined);
      effects.needsRestart = replaced && occupants.hasKernelOn(scope);
      if (effects.changes.length > 0) onChanged(runtime.envId);

      if (interpretersOf(before).some((pinned) => !after.some((now) => sameRelease(pinned, now)))) {
        await catalog.setMarker(scope, "protected-identity-change");
        return new RuntimeRegistryError(
          "RUNTIME_REPAIR_REQUIRED",
          `The installer changed the interpreter of ${runtime.label}. The user must repair it.`,
        );
      }
      // Throwing inside the operation marks the runtime for repair, as a crash would.
      if (failure !== undefined && !endedInOrder(failure)) throw failure;
      if (failure !== undefined || (marker && action === "uninstall")) return failure;
      if (runtime.provenance !== "user-own") await saveManifest(scope, runtime.language, after);
      return marker && catalog.setMarker(scope, undefined);
    });
    if (failure !== undefined) throw failure;
  }

  return async (action, texts, work, locate, workspacesOf) => {
    const job = startJob(work);
    const effects: Effects = { fallbackUsed: false, needsRestart: false, changes: [] };
    const first = await locate("first");
    try {
      const { runtime } = standingOf(first);
      // Checked now to refuse without waiting, and again because the wait can change any answer.
      await job.journal.assertSettled(scopeOf(runtime));
      await checkPolicy(launcher, action, standingOf(first), texts);
      await job.exclusively(runtime, async () => {
        const standing = confirm(first, await locate("again"));
        const specs = await checkPolicy(launcher, action, standing, texts);
        job.site = await siteOf(launcher, standing, await workspacesOf?.());
        await apply(job, action, standing, specs, effects);
      });
      return { ok: true, ...effects, ...job.asked, target: first.receipt, log: job.log };
    } catch (error) {
      return { ...refusalOf(error), ...effects, ...job.asked, target: first.receipt, log: job.log };
    }
  };
}

/** An installer that never started, or exited by itself, leaves no package half written. */
function endedInOrder(failure: unknown): boolean {
  return (
    failure instanceof RuntimeRegistryError &&
    failure.code !== "INSTALL_INTERRUPTED" &&
    !failure.code.startsWith("STATE_")
  );
}

function sameRelease(a: EnvPackage, b: EnvPackage): boolean {
  return a.name === b.name && a.version === b.version && a.build === b.build;
}

function difference(before: EnvPackage[], after: EnvPackage[]): PackageChange[] {
  const [old, current] = [before, after].map(
    (list) => new Map(list.map((each) => [each.name, each])),
  );
  return [...new Set([...before, ...after].map(({ name }) => name))].sort().flatMap((name) => {
    const [was, is] = [old?.get(name), current?.get(name)];
    return was && is && sameRelease(was, is)
      ? []
      : [{ name, ...(was && { before: was.version }), ...(is && { after: is.version }) }];
  });
}
