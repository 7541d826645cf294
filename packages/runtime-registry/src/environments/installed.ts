import { type Runtime, scopeOf } from "../discovery/runtime.ts";
import type { Catalog } from "../grants/catalog.ts";
import type { Launcher } from "../grants/launcher.ts";
import type { Machine } from "../machine/machine.ts";
import type { EnvPackage } from "../shapes/schemas.ts";
import { compareText } from "../text.ts";
import {
  type Distribution,
  impliedLibraries,
  readCondaPackages,
  readLibraries,
} from "./read-packages.ts";
import { condaName } from "./specs.ts";

/** Read from disk. An enabled external interpreter is asked, once, for its search path. */
export async function installedPackages(
  catalog: Catalog,
  launcher: Launcher,
  runtime: Runtime,
): Promise<EnvPackage[]> {
  const { machine } = catalog;
  const managed = runtime.provenance !== "user-own";
  const mayAsk = !managed && (await catalog.standingOf(runtime)).enabled;
  const probe = mayAsk ? await launcher.tryProbe(runtime) : undefined;
  const libraries = probe?.libraries ?? (await impliedLibraries(machine, runtime));
  const distributions = await readLibraries(machine, runtime, libraries);

  const conda = managed ? await readCondaPackages(machine, scopeOf(runtime)) : [];
  const others = managed
    ? await notFromConda(machine, runtime, distributions, conda)
    : distributions;
  return [...conda, ...others.map(({ name, version }) => ({ name, version }))].sort((a, b) =>
    compareText(a.name.toLowerCase(), b.name.toLowerCase()),
  );
}

async function notFromConda(
  { fs, path }: Machine,
  { language }: Runtime,
  distributions: Distribution[],
  conda: EnvPackage[],
): Promise<Distribution[]> {
  const condaNames = new Set(conda.map(({ name }) => name));
  async function isForeign({ name, location }: Distribution): Promise<boolean> {
    if (language === "python") {
      // Old-style conda packages have no INSTALLER file; pip always writes one.
      const installer = (await fs.read(path.join(location, "INSTALLER")))?.trim();
      return installer !== undefined && installer !== "conda";
    }
    if (condaNames.has(condaName(name, language))) return false;
    return !/^Priority:\s*base/m.test((await fs.read(path.join(location, "DESCRIPTION"))) ?? "");
  }
  const foreign = await Promise.all(distributions.map(isForeign));
  return distributions.filter((_, index) => foreign[index]);
}
