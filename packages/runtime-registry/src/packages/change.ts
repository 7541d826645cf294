import { scopeOf } from "../discovery/runtime.ts";
import { type Refusal, RuntimeRegistryError, refusalOf } from "../errors.ts";
import { saveManifest } from "../managed/manifest.ts";
import type { Standing } from "../registry/catalog.ts";
import type { Context } from "../registry/context.ts";
import type { WorkOptions } from "../registry/events.ts";
import { confirm, standingOf, type Target } from "../registry/target.ts";
import type { EnvPackage, RuntimeTargetReceipt } from "../shapes/schemas.ts";
import { installedPackages } from "./installed.ts";
import { Job } from "./job.ts";
import { interpretersOf, planChange, type Recipe } from "./plan.ts";
import { checkPolicy, type PackageAction } from "./policy.ts";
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
  changes: PackageChange[];
}

export type InstallResult = Effects & { target: RuntimeTargetReceipt; log: string } & (
    | { ok: true }
    | Refusal
  );

export async function changePackages(
  context: Context,
  action: PackageAction,
  texts: string[],
  work: WorkOptions,
  locate: Record<"first" | "again", () => Promise<Target>>,
): Promise<InstallResult> {
  const job = new Job(context, work);
  const effects: Effects = { fallbackUsed: false, needsRestart: false, changes: [] };
  const first = await locate.first();
  try {
    // Checked now to refuse without waiting, and again because the wait can change any answer.
    await checkPolicy(context, action, standingOf(first), texts);
    await job.exclusively(standingOf(first).runtime, async () => {
      const standing = confirm(first, await locate.again());
      await apply(
        job,
        action,
        standing,
        await checkPolicy(context, action, standing, texts),
        effects,
      );
    });
    return { ok: true, ...effects, target: first.receipt, log: job.log };
  } catch (error) {
    return { ...refusalOf(error), ...effects, target: first.receipt, log: job.log };
  }
}

/** Fills in `effects` as it goes, since a failed install has them too. */
async function apply(
  job: Job,
  action: PackageAction,
  standing: Standing,
  specs: PackageSpec[],
  effects: Effects,
): Promise<void> {
  const { context } = job;
  const { runtime } = standing;
  const scope = scopeOf(runtime);
  const before = await installedPackages(context, runtime);
  const recipe = await planChange(job, action, standing, specs, before);
  effects.method = recipe.method;
  effects.fallbackUsed = recipe.fallbackUsed;

  const failure = await context.journal.perform("install", runtime, async (operation) => {
    const failure = await recipe.run(operation).then(
      () => undefined,
      (error: unknown) => error,
    );
    const after = await installedPackages(context, runtime);
    effects.changes = difference(before, after);
    effects.needsRestart =
      effects.changes.some((change) => change.before !== undefined) &&
      hasLiveKernel(context, scope);
    if (effects.changes.length > 0) context.emit({ type: "packages", runtimeId: runtime.envId });

    if (interpretersOf(before).some((pinned) => !after.some((now) => sameRelease(pinned, now)))) {
      await context.catalog.setMarker(scope, "protected-identity-change");
      return new RuntimeRegistryError(
        "RUNTIME_REPAIR_REQUIRED",
        `The installer changed the interpreter of ${runtime.label}. The user must repair it.`,
      );
    }
    if (failure === undefined) await recordSuccess(context, action, standing, after);
    // Thrown on, it leaves the repair marker that a crash would.
    else if (!endedInOrder(failure)) throw failure;
    return failure;
  });
  if (failure !== undefined) throw failure;
}

/** An installer that never started, or exited by itself, leaves no package half written. */
function endedInOrder(failure: unknown): boolean {
  return (
    failure instanceof RuntimeRegistryError &&
    failure.code !== "INSTALL_INTERRUPTED" &&
    !failure.code.startsWith("STATE_")
  );
}

async function recordSuccess(
  { catalog }: Context,
  action: PackageAction,
  { runtime, marker }: Standing,
  packages: EnvPackage[],
): Promise<void> {
  if (marker && action === "uninstall") return;
  if (runtime.provenance !== "user-own")
    await saveManifest(scopeOf(runtime), runtime.language, packages);
  if (marker) await catalog.setMarker(scopeOf(runtime), undefined);
}

function hasLiveKernel({ sessions }: Context, scope: string): boolean {
  return [...sessions].some(({ languages }) =>
    Object.values(languages).some(({ slot }) => slot.isOn(scope)),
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
