import { LANGUAGE_NAMES, type Runtime, scopeOf } from "../discovery/runtime.ts";
import { RuntimeRegistryError } from "../errors.ts";
import type { EnvPackage } from "../shapes/schemas.ts";
import { holdsLibrary } from "./conda-names.ts";
import type { Job } from "./job.ts";
import type { Operation } from "./journal.ts";
import { readManifest } from "./manifest.ts";
import { Micromamba } from "./micromamba.ts";
import type { NativeInstaller } from "./native.ts";
import { NEEDED_TO_WORK, type PackageAction } from "./policy.ts";
import { impliedLibraries, readLibraries } from "./read-packages.ts";
import type { Method } from "./sources/sources.ts";
import { canonicalName, condaName, condaSpec, type PackageSpec } from "./specs.ts";

/** How a change will be made. Choosing it touches no package. */
export interface Recipe {
  method: Method;
  fallbackUsed: boolean;
  dependents?: string[];
  /** `onFallback` is told if another tool has to finish the work. */
  run(operation: Operation, onFallback: (method: Method) => void): Promise<void>;
}

/** The conda records that no install may change. */
export function interpretersOf<T extends EnvPackage>(packages: T[]): T[] {
  return packages.filter(
    ({ name, build }) => build !== undefined && (name === "python" || name === "r-base"),
  );
}

export async function planChange(
  job: Job,
  native: NativeInstaller,
  action: PackageAction,
  runtime: Runtime,
  specs: PackageSpec[],
  installed: EnvPackage[],
): Promise<Recipe> {
  if (runtime.provenance === "user-own") return planNativeInstall(native, specs);
  const micromamba = await Micromamba.find(job, scopeOf(runtime));
  // A change that could not be recorded afterwards is refused before it starts.
  await readManifest(scopeOf(runtime));
  return action === "install"
    ? planCondaInstall(job, micromamba, runtime, specs, native)
    : planRemoval(native, micromamba, runtime, specs, installed);
}

async function planNativeInstall(native: NativeInstaller, specs: PackageSpec[]): Promise<Recipe> {
  await native.prepare(specs);
  const run: Recipe["run"] = (operation) => native.install(operation, specs);
  return { method: native.method, fallbackUsed: false, run };
}

/** The specs for which conda linked something, such as a C library, that cannot be imported. */
async function withoutLibrary(
  job: Job,
  micromamba: Micromamba,
  runtime: Runtime,
  specs: PackageSpec[],
): Promise<PackageSpec[]> {
  const { machine } = job;
  const libraries = await readLibraries(machine, runtime, await impliedLibraries(machine, runtime));
  const present = new Set(libraries.map(({ name }) => canonicalName(name)));
  const linked = await micromamba.linked();
  const found = await Promise.all(
    specs.map(
      ({ name }) =>
        present.has(canonicalName(name)) ||
        holdsLibrary(scopeOf(runtime), linked, condaName(name, runtime.language)),
    ),
  );
  return specs.filter((_, at) => !found[at]);
}

async function planCondaInstall(
  job: Job,
  micromamba: Micromamba,
  runtime: Runtime,
  specs: PackageSpec[],
  native: NativeInstaller,
): Promise<Recipe> {
  const { language, label } = runtime;
  const methods = await job.sources.methods(runtime);
  const tool = language === "python" ? "pip" : "install.packages";
  function passOver(reason: string, rest: PackageSpec[]): void {
    if (!methods.includes(native.method))
      throw job.failure(
        `${reason}. ${tool} was not tried, as it would leave your own channels for a public index.`,
      );
    if (language === "r" && rest.some(({ constraint }) => constraint))
      throw job.failure(`${reason}, and install.packages cannot choose a version.`);
    job.note(`${reason}; using ${tool} instead.`);
  }
  const fallBack = async (reason: string): Promise<Recipe> => {
    passOver(reason, specs);
    return { ...(await planNativeInstall(native, specs)), fallbackUsed: true };
  };
  if (!methods.includes("conda"))
    return fallBack("Your settings name an index, but no channel of your own");
  if (specs.some(({ extras }) => extras)) return fallBack("conda has no extras");

  const interpreters = interpretersOf(await micromamba.linked());
  await micromamba.pin(interpreters);
  const condaSpecs = specs.map((spec) => condaSpec(spec, language));
  const names = specs.map(({ name }) => condaName(name, language));
  const plan = await micromamba.plan("install", condaSpecs);
  const touched = interpreters.find(({ name }) =>
    (plan.unsolvable ? names : plan.touches).includes(name),
  );
  if (touched) {
    throw new RuntimeRegistryError(
      "PROTECTED_PACKAGE",
      `That would replace ${touched.name} ${touched.version} in ${label}. Create another environment for it.`,
    );
  }
  if (plan.unsolvable) {
    // install.packages would ignore the version that was asked for.
    if (language === "r" && specs.some(({ constraint }) => constraint)) throw plan.unsolvable;
    return fallBack(`conda found no solution for ${condaSpecs.join(", ")}`);
  }
  return {
    method: "conda",
    fallbackUsed: false,
    async run(operation, onFallback) {
      await micromamba.change(operation, "install", condaSpecs);
      const linked = new Set((await micromamba.linked()).map(({ name }) => name));
      const absent = names.filter((name) => !linked.has(name));
      if (absent.length > 0)
        throw job.failure(`micromamba reported success, but did not link ${absent.join(", ")}.`);

      const rest = await withoutLibrary(job, micromamba, runtime, specs);
      if (rest.length === 0) return;
      const reason = `conda's ${rest.map(({ name }) => name).join(", ")} holds no ${LANGUAGE_NAMES[language]} package`;
      passOver(reason, rest);
      onFallback(native.method);
      await native.prepare(rest);
      await native.install(operation, rest).catch((error: unknown) => {
        const isPlain = error instanceof RuntimeRegistryError && error.code === "INSTALL_FAILED";
        throw isPlain ? job.failure(`${reason}, and ${error.message}`) : error;
      });
    },
  };
}

async function planRemoval(
  native: NativeInstaller,
  micromamba: Micromamba,
  runtime: Runtime,
  specs: PackageSpec[],
  installed: EnvPackage[],
): Promise<Recipe> {
  const { language, label } = runtime;
  const packages = specs.map(({ name }) => {
    const named = (spelling: string): EnvPackage[] =>
      installed.filter((each) => canonicalName(each.name) === canonicalName(spelling));
    // Where a C library has the same name, the language's package is the one that is meant.
    const found =
      named(name).find(({ build }) => build === undefined) ??
      named(condaName(name, language))[0] ??
      named(name)[0];
    if (!found)
      throw new RuntimeRegistryError(
        "INVALID_PACKAGE_SPEC",
        `${label} has no package named ${name}.`,
      );
    return found;
  });
  const fromConda = packages.filter(({ build }) => build !== undefined).map(({ name }) => name);
  const others = packages.filter(({ build }) => build === undefined).map(({ name }) => name);
  let dependents: string[] = [];
  if (fromConda.length > 0) {
    const plan = await micromamba.plan("remove", fromConda);
    if (plan.unsolvable) throw plan.unsolvable;
    const needed = plan.touches.find((name) => NEEDED_TO_WORK.has(name));
    if (needed)
      throw new RuntimeRegistryError(
        "UNINSTALL_NOT_ALLOWED",
        `That would also remove ${needed} from ${label}.`,
      );
    dependents = plan.touches.filter((name) => !fromConda.includes(name)).sort();
  }
  return {
    ...(dependents.length > 0 && { dependents }),
    method: fromConda.length > 0 ? "conda" : native.method,
    fallbackUsed: false,
    async run(operation) {
      if (others.length > 0) await native.remove(operation, others);
      if (fromConda.length > 0) await micromamba.change(operation, "remove", fromConda);
    },
  };
}
