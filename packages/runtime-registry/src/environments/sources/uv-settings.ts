import * as z from "zod";
import { isRemote } from "../../discovery/remote/address.ts";
import { pathList } from "../../machine/machine.ts";
import { canonicalName } from "../specs.ts";
import type { PipSettings } from "./pip-settings.ts";
import { isTrue, type Setting, type UserSettings, wordsOf } from "./user-settings.ts";

const indexSchema = z.object({
  url: z.string(),
  name: z.string().optional(),
  default: z.boolean().optional(),
  explicit: z.boolean().optional(),
  format: z.string().optional(),
});

const droppedSchema = z.object({
  "constraint-dependencies": z.unknown().optional(),
  "require-hashes": z.unknown().optional(),
});

const whereSchema = droppedSchema.extend({
  index: z.array(indexSchema).optional(),
  "index-url": z.string().optional(),
  "extra-index-url": z.array(z.string()).optional(),
  "find-links": z.array(z.string()).optional(),
  "no-index": z.boolean().optional(),
  "no-build": z.boolean().optional(),
  "only-binary": z.array(z.string()).optional(),
  "exclude-newer": z
    .union([z.string(), z.literal(false), z.date().transform((at) => at.toISOString())])
    .optional(),
});

const layerSchema = whereSchema.extend({
  pip: whereSchema.optional(),
  sources: z.record(z.string(), z.unknown()).optional(),
  "allow-insecure-host": z.array(z.string()).optional(),
  "keyring-provider": z.string().optional(),
  "native-tls": z.boolean().optional(),
  "system-certs": z.boolean().optional(),
});
type Layer = z.infer<typeof layerSchema>;

export interface UvSettings {
  /** In the order in which uv asks them. */
  indexes: Setting[];
  /** Asked last. `false`: there is none. */
  defaultIndex: Setting<string | false> | undefined;
  findLinks: Setting[];
  /** The packages that a project takes from a place of their own, each with the file that says so. */
  pinned: Map<string, string>;
  /** Under pip's names. */
  restrictions: PipSettings;
  insecureHosts: string[];
  keyring: string | undefined;
  systemCertificates: boolean;
}

async function parseLayer(text: string, isPyproject = false): Promise<Layer | undefined> {
  if (isPyproject && !/\buv\b/.test(text)) return undefined;
  const table = (await import("smol-toml")).parse(text);
  const own = isPyproject ? (table.tool as { uv?: unknown } | undefined)?.uv : table;
  const layer = layerSchema.parse(own ?? {});
  return Object.keys(layer).length > 0 ? layer : undefined;
}

/** The nearest settings above a venv. */
async function projectLayer(
  settings: UserSettings,
  below: string,
): Promise<Setting<Layer> | undefined> {
  const { path } = settings.machine;
  const folder = path.dirname(below);
  if (folder === below) return undefined;
  return (
    (await settings.read(path.join(folder, "uv.toml"), parseLayer, true)) ??
    (await settings.read(
      path.join(folder, "pyproject.toml"),
      (text) => parseLayer(text, true),
      true,
    )) ??
    projectLayer(settings, folder)
  );
}

/** From the strongest to the weakest. */
async function readLayers(settings: UserSettings, venv?: string): Promise<Setting<Layer>[]> {
  const { machine } = settings;
  const { env, path, home, windows } = machine;
  const entry = (text: string): z.infer<typeof indexSchema> => {
    const [, name, url = text] = /^([\w.-]+)=(.+)$/.exec(text) ?? [];
    return { name, url };
  };
  const variables: Record<string, (text: string) => Layer> = {
    UV_INDEX: (text) => ({ index: wordsOf(text).map(entry) }),
    UV_DEFAULT_INDEX: (text) => ({ index: [{ ...entry(text), default: true }] }),
    UV_EXTRA_INDEX_URL: (text) => ({ "extra-index-url": wordsOf(text) }),
    UV_INDEX_URL: (text) => ({ "index-url": text }),
    UV_FIND_LINKS: (text) => ({ "find-links": text.split(",") }),
    UV_CONSTRAINT: (text) => ({ "constraint-dependencies": text }),
    UV_EXCLUDE_NEWER: (text) => ({ "exclude-newer": text }),
    UV_NO_BUILD: (text) => ({ "no-build": isTrue(text) }),
    UV_INSECURE_HOST: (text) => ({ "allow-insecure-host": wordsOf(text) }),
    UV_KEYRING_PROVIDER: (text) => ({ "keyring-provider": text }),
    UV_NATIVE_TLS: (text) => ({ "native-tls": isTrue(text) }),
    UV_SYSTEM_CERTS: (text) => ({ "system-certs": isTrue(text) }),
  };
  const layers: (Setting<Layer> | undefined)[] = Object.entries(variables).map(([origin, read]) => {
    const text = env[origin];
    return text ? { value: read(text), origin } : undefined;
  });
  const chosen = env.UV_CONFIG_FILE
    ? await settings.read(settings.absolute(env.UV_CONFIG_FILE), parseLayer)
    : undefined;
  if (chosen) layers.push(chosen);
  else if (!isTrue(env.UV_NO_CONFIG)) {
    const folders = windows
      ? [env.APPDATA, env.PROGRAMDATA]
      : [
          env.XDG_CONFIG_HOME ?? path.join(home, ".config"),
          ...pathList(machine, env.XDG_CONFIG_DIRS ?? "/etc/xdg"),
          "/etc",
        ];
    if (venv) layers.push(await projectLayer(settings, venv));
    for (const folder of folders)
      if (folder) layers.push(await settings.read(path.join(folder, "uv/uv.toml"), parseLayer));
  }
  return layers.filter((layer) => layer !== undefined);
}

function withCredentials({ machine: { env } }: UserSettings, url: string, name?: string): string {
  const stem = `UV_INDEX_${name?.toUpperCase().replace(/[^A-Z\d]/g, "_")}`;
  const [user = "", password = ""] = [env[`${stem}_USERNAME`], env[`${stem}_PASSWORD`]];
  if (!name || !isRemote(url) || user + password === "") return url;
  const login = [user, ...(password ? [password] : [])].map(encodeURIComponent).join(":");
  return url.replace(/\/\/([^/]*@)?/, () => `//${login}@`);
}

/** uv also takes "2 weeks", where pip needs "P14D". */
function cutOff(age: string | false): string {
  if (!age || age === "false") return "";
  const [, count, unit] = /^(\d+) *(h|d|w)[a-z]*$/i.exec(age) ?? [];
  if (!unit) return age;
  const days = { h: 1 / 24, d: 1, w: 7 }[unit.toLowerCase()] ?? 1;
  return `P${Math.ceil(Number(count) * days)}D`;
}

export async function readUvSettings(settings: UserSettings, venv?: string): Promise<UvSettings> {
  const { path } = settings.machine;
  const found: UvSettings = {
    indexes: [],
    defaultIndex: undefined,
    findLinks: [],
    pinned: new Map(),
    restrictions: {},
    insecureHosts: [],
    keyring: undefined,
    systemCertificates: false,
  };
  let noIndex: string | undefined;
  for (const { value: layer, origin } of await readLayers(settings, venv)) {
    const base = path.isAbsolute(origin) ? path.dirname(origin) : ".";
    const at = (url: string, name?: string): Setting => ({
      value: withCredentials(settings, settings.absolute(url, base), name),
      origin,
    });
    for (const where of [layer.pip ?? {}, layer]) {
      for (const { url, name, default: isDefault, explicit, format } of where.index ?? []) {
        const isFlat = format === "flat";
        if (isDefault)
          found.defaultIndex ??= explicit || isFlat ? { value: false, origin } : at(url, name);
        if (explicit) continue;
        if (isFlat) found.findLinks.push(at(url, name));
        else if (!isDefault) found.indexes.push(at(url, name));
      }
      if (where["index-url"]) found.defaultIndex ??= at(where["index-url"]);
      found.indexes.push(...(where["extra-index-url"] ?? []).map((url) => at(url)));
      found.findLinks.push(...(where["find-links"] ?? []).map((url) => at(url)));
      if (where["no-index"]) noIndex ??= origin;
      const [age, built] = [
        where["exclude-newer"],
        where["no-build"] ? [":all:"] : where["only-binary"],
      ];
      if (age !== undefined)
        found.restrictions["uploaded-prior-to"] ??= { value: cutOff(age), origin };
      if (built) found.restrictions["only-binary"] ??= { value: built.join(), origin };
      for (const key of droppedSchema.keyof().options) if (where[key]) settings.drop(key, origin);
    }
    for (const name of Object.keys(layer.sources ?? {}))
      found.pinned.set(canonicalName(name), origin);
    found.insecureHosts.push(...(layer["allow-insecure-host"] ?? []));
    found.keyring ??= layer["keyring-provider"];
    found.systemCertificates ||= Boolean(layer["native-tls"] || layer["system-certs"]);
  }
  return noIndex
    ? { ...found, indexes: [], defaultIndex: { value: false, origin: noIndex } }
    : found;
}
