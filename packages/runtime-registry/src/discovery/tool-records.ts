// The places that other tools have written down: Windows' registry, .condarc and Jupyter's kernelspecs.
import * as z from "zod";
import { pathList, xdgData } from "../machine/machine.ts";
import { parseRegistryExport } from "../machine/windows-registry.ts";
import { parseJson } from "../text.ts";
import { expand } from "./disk.ts";
import { environments, named, type Place, prefixes, type SourceContext } from "./places.ts";

export async function registryPlaces({ exportRegistryKey }: SourceContext): Promise<Place[]> {
  const keys = ["HKCU\\Software", "HKLM\\Software", "HKLM\\Software\\WOW6432Node"].flatMap(
    (hive) => [`${hive}\\Python`, `${hive}\\R-core`],
  );
  const exported = await Promise.all(keys.map((key) => exportRegistryKey(key)));
  return exported.flatMap(parseRegistryExport).map(({ key, values }) => {
    if (!key.endsWith("\\InstallPath")) return prefixes(values.get("InstallPath"));
    const executable = values.get("ExecutablePath");
    // A Store Python registers a protected path; its usable alias is found by the Windows source.
    if (/\\WindowsApps\\/i.test(executable ?? "")) return prefixes(undefined);
    return executable ? named(executable) : prefixes(values.get("@"));
  });
}

const condarcSchema = z.object({ envs_dirs: z.array(z.string()).nullish() });

export async function condarcPlaces({
  fs,
  path,
  home,
  env,
  windows,
}: SourceContext): Promise<Place[]> {
  const text = await fs.read(env.CONDARC ?? path.join(home, ".condarc"));
  if (!text?.includes("envs_dirs")) return [];
  const { parse } = await import("yaml");
  const directories =
    condarcSchema.parse(parse(text.replace(/\r\n?/g, "\n"), { uniqueKeys: false })).envs_dirs ?? [];
  return directories.map((directory) => {
    const expanded = directory
      .replace(/^~(?=$|[\\/])/, () => home)
      .replace(/\$\{?(\w+)\}?|%(\w+)%/g, (whole, unix?: string, dos?: string) => {
        const name = unix ?? dos ?? "";
        return env[windows ? name.toUpperCase() : name] ?? whole;
      });
    return environments(expanded, "*");
  });
}

const kernelspecSchema = z.object({ argv: z.array(z.string()) });

export async function kernelspecPlaces(context: SourceContext): Promise<Place[]> {
  const { fs, path, home, env, report } = context;
  const roots = [
    ...pathList(context, env.JUPYTER_PATH),
    path.join(xdgData(context), "jupyter"),
    path.join(home, "Library/Jupyter"),
    ...(env.APPDATA ? [path.join(env.APPDATA, "jupyter")] : []),
    "/usr/share/jupyter",
    "/usr/local/share/jupyter",
  ];
  const files = await Promise.all(
    roots.map((root) => expand(context, root, "kernels/*/kernel.json", report)),
  );
  const places = files.flat().map(async (file) => {
    const text = await fs.read(file).catch(() => "");
    const spec = text === undefined ? { argv: [] } : parseJson(text, kernelspecSchema);
    if (!spec) report(`${file} is not a readable kernelspec with an "argv" list.`);
    const program = spec?.argv[0] ?? "";
    return /^(python|pypy|R$|R\.exe$|Rscript)/.test(path.basename(program)) ? [named(program)] : [];
  });
  return (await Promise.all(places)).flat();
}
