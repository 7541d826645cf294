import { pathList } from "../../machine/machine.ts";
import type { Setting, UserSettings } from "./user-settings.ts";

/** How pip reaches an index. Together with `WHERE` and `WHICH`, these are all the settings that are carried. */
export const HOW = [
  "cert",
  "client-cert",
  "trusted-host",
  "proxy",
  "keyring-provider",
  "timeout",
  "default-timeout",
  "retries",
] as const;
const WHERE = ["index-url", "extra-index-url", "no-index", "find-links"] as const;
/** Which of an index's files may be taken. */
export const WHICH = ["uploaded-prior-to", "only-binary", "no-binary", "only-final"] as const;
const DROPPED = ["constraint", "require-hashes"] as const;
const KEYS = [...WHERE, ...HOW, ...WHICH, ...DROPPED];

export type PipSettings = Partial<Record<(typeof KEYS)[number], Setting>>;

export const pipVariable = (key: string): string => `PIP_${key.toUpperCase().replaceAll("-", "_")}`;

/** Python's INI dialect, in which an indented line continues a value. Keys are `section.name`. */
function parseIni(text: string): Map<string, string> {
  const values = new Map<string, string>();
  let section: string | undefined;
  let open: { key: string; indent: number } | undefined;
  for (const [index, raw] of text.split("\n").entries()) {
    const line = raw.trim();
    if (line === "" || /^[#;]/.test(line)) continue;
    const indent = raw.search(/\S/);
    const header = /^\[(.+)\]/.exec(line)?.[1];
    const [, name, value = ""] = /^(?:--)?([^=:]+)[=:](.*)$/.exec(line) ?? [];
    if (open && indent > open.indent) {
      values.set(open.key, `${values.get(open.key)}\n${line}`.trim());
    } else if (header) {
      section = header.trim().toLowerCase();
      open = undefined;
    } else if (section && name) {
      open = { key: `${section}.${name.trim().toLowerCase().replaceAll("_", "-")}`, indent };
      values.set(open.key, value.trim());
    } else {
      throw new Error(`expected "name = value" below a [section] on line ${index + 1}.`);
    }
  }
  return values;
}

/** From the weakest to the strongest, as pip orders them. */
async function readFiles(
  settings: UserSettings,
  prefix: string | undefined,
): Promise<Setting<Map<string, string>>[]> {
  const { machine } = settings;
  const { env, path, home, windows, platform } = machine;
  const named = env.PIP_CONFIG_FILE;
  if (named === (windows ? "nul" : "/dev/null")) return [];
  const name = windows ? "pip.ini" : "pip.conf";
  const ifMac = (folder: string): string[] => (platform === "darwin" ? [folder] : []);
  const system = windows
    ? [path.join(env.PROGRAMDATA ?? "C:\\ProgramData", "pip")]
    : [
        ...pathList(machine, env.XDG_CONFIG_DIRS ?? "/etc/xdg").map((dir) => path.join(dir, "pip")),
        "/etc",
        ...ifMac("/Library/Application Support/pip"),
      ];
  const user = windows
    ? [path.join(home, "pip"), path.join(env.APPDATA ?? path.join(home, "AppData/Roaming"), "pip")]
    : [
        path.join(home, ".pip"),
        path.join(env.XDG_CONFIG_HOME ?? path.join(home, ".config"), "pip"),
        ...ifMac(path.join(home, "Library/Application Support/pip")),
      ];
  const chosen = named ? await settings.read(settings.absolute(named), parseIni) : undefined;
  const files = await Promise.all([
    ...[...system, ...(chosen ? [] : user)].map((folder) =>
      settings.read(path.join(folder, name), parseIni),
    ),
    prefix ? settings.read(path.join(prefix, name), parseIni, true) : undefined,
  ]);
  return [...files, chosen].filter((file) => file !== undefined);
}

/** A variable beats any file's `[install]`, which beats any file's `[global]`. */
export async function readPipSettings(
  settings: UserSettings,
  prefix: string | undefined,
): Promise<PipSettings> {
  const files = await readFiles(settings, prefix);
  const found: PipSettings = {};
  for (const key of KEYS) {
    for (const section of ["global", "install"]) {
      const file = files.filter(({ value }) => value.has(`${section}.${key}`)).at(-1);
      const value = file?.value.get(`${section}.${key}`);
      if (file && value) found[key] = { value, origin: file.origin };
    }
    const value = settings.machine.env[pipVariable(key)];
    if (value) found[key] = { value, origin: pipVariable(key) };
  }
  for (const key of DROPPED) if (found[key]) settings.drop(key, found[key].origin);
  return found;
}
