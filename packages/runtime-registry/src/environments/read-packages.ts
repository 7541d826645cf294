import { parseCondaRecords } from "../discovery/conda.ts";
import { expand } from "../discovery/disk.ts";
import { isVenv, minorVersion, type Runtime } from "../discovery/runtime.ts";
import { type Machine, pathList } from "../machine/machine.ts";
import type { EnvPackage } from "../shapes/schemas.ts";
import { canonicalName } from "./specs.ts";

/** The fields we want come first, before descriptions and file lists that can run to megabytes. */
const HEAD_BYTES = 4096;

export interface Distribution extends EnvPackage {
  /** The directory or file that describes it. */
  location: string;
}

async function readFields(
  { fs }: Machine,
  file: string,
  patterns: RegExp[],
): Promise<(string | undefined)[]> {
  const match = (text = ""): (string | undefined)[] =>
    patterns.map((pattern) => pattern.exec(text)?.[1]);
  const head = await fs.read(file, HEAD_BYTES);
  // The last line of the head may be cut short.
  const fields = match(head?.slice(0, head.lastIndexOf("\n") + 1));
  return head === undefined || fields.every(Boolean) ? fields : match(await fs.read(file));
}

const VERSION_FIELD = /^Version:[ \t]*(\S+)/im;

async function readDistribution(
  machine: Machine,
  location: string,
): Promise<Distribution | undefined> {
  const { path } = machine;
  const files = /\.dist-info$/i.test(location)
    ? [path.join(location, "METADATA")]
    : [path.join(location, "PKG-INFO"), path.join(location, "EGG-INFO/PKG-INFO"), location];
  for (const file of files) {
    const [name, version] = await readFields(machine, file, [/^Name:[ \t]*(\S+)/im, VERSION_FIELD]);
    if (name && version) return { name, version, location };
  }
  return undefined;
}

async function readRPackage(machine: Machine, location: string): Promise<Distribution | undefined> {
  const { fs, path } = machine;
  const [installed, [name, version]] = await Promise.all([
    fs.stat(path.join(location, "Meta/package.rds")),
    readFields(machine, path.join(location, "DESCRIPTION"), [
      /^Package:[ \t]*(\S+)/m,
      VERSION_FIELD,
    ]),
  ]);
  return installed && name && version ? { name, version, location } : undefined;
}

/** The packages in a search path. Where a name is there twice, the first library wins. */
export async function readLibraries(
  machine: Machine,
  { language }: Runtime,
  libraries: string[],
): Promise<Distribution[]> {
  const { fs, path } = machine;
  const python = language === "python";
  const perLibrary = libraries.map(async (library) => {
    const names = (await fs.list(library)).filter(
      (name) => !python || /\.(dist-info|egg-info|egg)$/i.test(name),
    );
    const own = python && library.endsWith(".egg") ? [library] : [];
    const locations = [...own, ...names.sort().map((name) => path.join(library, name))];
    return Promise.all(
      locations.map((location) => (python ? readDistribution : readRPackage)(machine, location)),
    );
  });
  const byName = new Map<string, Distribution>();
  for (const found of (await Promise.all(perLibrary)).flat()) {
    const key = found && (python ? canonicalName(found.name) : found.name);
    if (found && key && !byName.has(key)) byName.set(key, found);
  }
  return [...byName.values()];
}

export async function readCondaPackages(machine: Machine, prefix: string): Promise<EnvPackage[]> {
  const folder = machine.path.join(prefix, "conda-meta");
  return Promise.all(
    parseCondaRecords(await machine.fs.list(folder)).map(async ({ name, version, build, file }) => {
      const [address] = await readFields(machine, machine.path.join(folder, file), [
        /"channel":\s*"([^"]+)"/,
      ]);
      // Some tools record an address, with the platform and perhaps a token.
      const channel = address?.replace(
        /^https?:\/\/[^/]+\/(t\/[^/]+\/)?|\/(noarch|(linux|osx|win)-\w+)?\/?$/g,
        "",
      );
      return { name, version, build, ...(channel && { channel }) };
    }),
  );
}

/** The search path that an interpreter's layout implies, for one that may not be asked. */
export async function impliedLibraries(machine: Machine, runtime: Runtime): Promise<string[]> {
  const { path, env, windows } = machine;
  const { language, prefix, inheritsFrom, rHome, provenance } = runtime;
  const minor = minorVersion(runtime.version) ?? "*";
  const under = async (base: string | undefined, ...patterns: string[]): Promise<string[]> =>
    base
      ? (
          await Promise.all(patterns.map((pattern) => expand(machine, base, pattern, () => {})))
        ).flat()
      : [];
  const home = provenance === "user-own" ? machine.home : undefined;

  if (language === "r") {
    const configured = home
      ? [...pathList(machine, env.R_LIBS), ...pathList(machine, env.R_LIBS_USER)]
      : [];
    const flavour = runtime.kind === "standalone" ? "*-pc-*" : "*-conda-*";
    return [
      ...configured,
      ...(await under(
        home,
        `R/${flavour}-library/${minor}`,
        `Library/R/*/${minor}/library`,
        `AppData/Local/R/win-library/${minor}`,
      )),
      ...(rHome === "/usr/lib/R" ? ["/usr/local/lib/R/site-library"] : []),
      ...(await under(rHome, "site-library", "library")),
    ];
  }
  const sites = (base: string | undefined): Promise<string[]> =>
    windows
      ? under(base, "Lib/site-packages")
      : under(
          base,
          `local/lib/python${minor}/dist-packages`,
          ...["lib", "lib64"].flatMap((lib) =>
            ["python", "pypy"].map((name) => `${lib}/${name}${minor}/site-packages`),
          ),
          `lib/python${minor}t/site-packages`,
          "lib/python3/dist-packages",
        );
  const isolated = isVenv(runtime);
  const userSite = await under(
    isolated && !inheritsFrom ? undefined : home,
    `.local/lib/python${minor}/site-packages`,
    `Library/Python/${minor}/lib/python/site-packages`,
    `AppData/Roaming/Python/Python${minor.replace(".", "")}/site-packages`,
  );
  const own = await sites(prefix && path.normalize(prefix));
  return isolated ? [...own, ...userSite, ...(await sites(inheritsFrom))] : [...userSite, ...own];
}
