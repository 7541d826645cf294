import * as z from "zod";
import { DEFAULT, OPTION, type Setting, type UserSettings, unusable } from "./user-settings.ts";

const names = z.array(z.string());

/** Every other key is dropped: `envs_dirs`, `pkgs_dirs` and their like move the write. */
const condarcSchema = z.object({
  channels: names.nullish(),
  channel_alias: z.string().nullish(),
  default_channels: names.nullish(),
  custom_channels: z.record(z.string(), z.string()).nullish(),
  custom_multichannels: z.record(z.string(), names).nullish(),
  mirrored_channels: z.record(z.string(), names).nullish(),
  channel_priority: z
    .union([z.string(), z.boolean().transform((isOn) => (isOn ? "flexible" : "disabled"))])
    .nullish(),
  ssl_verify: z.union([z.string(), z.boolean()]).nullish(),
  proxy_servers: z.record(z.string(), z.string()).nullish(),
  client_ssl_cert: z.string().nullish(),
});
type Condarc = z.infer<typeof condarcSchema>;

export interface CondaSources {
  /** Where each channel is, as far as the settings say. */
  channels: Setting[];
  /** Whether the user's settings lead to a server or a folder of their own. */
  isPrivate: boolean;
  /** The merged settings, which become the one file that micromamba reads. */
  condarc: Condarc;
}

async function parseCondarc(text: string): Promise<Condarc | undefined> {
  const { parse } = await import("yaml");
  const all = condarcSchema.parse(parse(text, { uniqueKeys: false }) ?? {});
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
}

/** From the strongest to the weakest. */
async function readLayers(settings: UserSettings): Promise<Setting<Condarc>[]> {
  const { env, path, home, windows, fs } = settings.machine;
  const folders = [
    ...(windows
      ? [path.join(env.PROGRAMDATA ?? "C:\\ProgramData", "conda")]
      : ["/etc/conda", "/var/lib/conda"]),
    env.CONDA_ROOT ?? (env.CONDA_EXE && path.resolve(env.CONDA_EXE, "../..")),
    env.MAMBA_ROOT_PREFIX,
    path.join(env.XDG_CONFIG_HOME ?? path.join(home, ".config"), "conda"),
    path.join(home, ".conda"),
  ];
  const files: string[] = [];
  for (const folder of folders) {
    if (!folder) continue;
    const parts = (await fs.list(path.join(folder, "condarc.d"))).filter((name) =>
      /\.ya?ml$/.test(name),
    );
    const own = [".condarc", "condarc", ...parts.sort().map((name) => `condarc.d/${name}`)];
    files.push(...[...own, ".mambarc"].map((name) => path.join(folder, name)));
  }
  files.push(path.join(home, ".condarc"), path.join(home, ".mambarc"));
  for (const named of [env.CONDARC, env.MAMBARC]) if (named) files.push(settings.absolute(named));

  const variables: Record<string, Condarc> = {
    CONDA_CHANNELS: { channels: env.CONDA_CHANNELS?.split(",").map((name) => name.trim()) },
    CONDA_CHANNEL_ALIAS: { channel_alias: env.CONDA_CHANNEL_ALIAS },
    CONDA_SSL_VERIFY: { ssl_verify: env.CONDA_SSL_VERIFY },
  };
  const read = await Promise.all(files.reverse().map((file) => settings.read(file, parseCondarc)));
  return [
    ...Object.entries(variables).flatMap(([origin, value]) =>
      env[origin] ? { value, origin } : [],
    ),
    ...read.filter((layer) => layer !== undefined),
  ];
}

/** Tokens are commonly kept out of the file as `${NAME}`. */
function withVariables({ machine }: UserSettings, { value, origin }: Setting<Condarc>): Condarc {
  const expand = (whole: string, braced?: string, bare?: string): string => {
    const text = machine.env[braced ?? bare ?? ""];
    if (text === undefined && braced) throw unusable(origin, `${braced} is not set.`);
    return text ?? whole;
  };
  return JSON.parse(JSON.stringify(value), (_, each: unknown) =>
    typeof each === "string" ? each.replace(/\$\{(\w+)\}|\$(\w+)/g, expand) : each,
  );
}

const isLocation = (channel: string): boolean => /:\/\/|^[/~.]|^[a-z]:[\\/]/i.test(channel);

export async function condaSources(
  settings: UserSettings,
  given: string[] | undefined,
): Promise<CondaSources> {
  let layers: Setting<Condarc>[] = [];
  try {
    layers = (await readLayers(settings)).map((layer) => ({
      ...layer,
      value: withVariables(settings, layer),
    }));
  } catch (error) {
    // Channels that are given in full need nothing from a broken file.
    if (!given?.every(isLocation)) throw error;
  }
  const condarc: Condarc = {};
  const originOf = (key: keyof Condarc): string =>
    layers.find(({ value }) => value[key] !== undefined)?.origin ?? DEFAULT;
  for (const { value } of [...layers].reverse()) {
    const custom_channels = { ...condarc.custom_channels, ...value.custom_channels };
    Object.assign(condarc, value, value.custom_channels && { custom_channels });
  }
  if (condarc.client_ssl_cert && !given)
    throw unusable(originOf("client_ssl_cert"), "micromamba cannot present a client certificate.");
  const { ssl_verify: bundle } = condarc;
  if (typeof bundle === "string" && bundle.startsWith("~"))
    condarc.ssl_verify = settings.absolute(bundle);
  if (bundle === "truststore") delete condarc.ssl_verify;

  const listed = given
    ? given.map((value) => ({ value, origin: OPTION }))
    : layers
        .flatMap(({ value, origin }) => (value.channels ?? []).map((value) => ({ value, origin })))
        .filter(({ value }) => value !== "nodefaults");
  if (listed.length === 0 && !given)
    listed.push({ value: condarc.default_channels ? "defaults" : "conda-forge", origin: DEFAULT });
  const chosen = listed.filter(
    ({ value }, at) => listed.findIndex((other) => other.value === value) === at,
  );
  condarc.channels = chosen.map(({ value }) =>
    isLocation(value) ? settings.absolute(value) : value,
  );

  function locate({ value: name, origin }: Setting): Setting[] {
    if (isLocation(name)) return [{ value: name, origin }];
    const below = (base?: string | null): string[] | undefined =>
      base ? [`${base.replace(/\/$/, "")}/${name}`] : undefined;
    const meanings = [
      ["mirrored_channels", condarc.mirrored_channels?.[name]],
      ["custom_multichannels", condarc.custom_multichannels?.[name]],
      ["default_channels", name === "defaults" ? condarc.default_channels : undefined],
      ["custom_channels", below(condarc.custom_channels?.[name])],
      ["channel_alias", name === "defaults" ? undefined : below(condarc.channel_alias)],
    ] as const;
    const [key, locations] = meanings.find(([, locations]) => locations) ?? [];
    return key && locations
      ? locations.map((value) => ({ value, origin: originOf(key) }))
      : [{ value: name, origin }];
  }
  const channels = chosen.flatMap(locate);
  return {
    channels,
    isPrivate: !given && channels.some(({ value }) => isLocation(value)),
    condarc,
  };
}
