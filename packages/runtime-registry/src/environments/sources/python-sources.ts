import { fileURLToPath, pathToFileURL } from "node:url";
import { isRemote } from "../../discovery/remote/address.ts";
import { isVenv, type Runtime } from "../../discovery/runtime.ts";
import { isFile, onPath, type Variables } from "../../machine/machine.ts";
import { HOW, type PipSettings, pipVariable, readPipSettings, WHICH } from "./pip-settings.ts";
import {
  DEFAULT,
  isConfigured,
  isTrue,
  OPTION,
  redact,
  type Setting,
  type UserSettings,
  unusable,
  wordsOf,
} from "./user-settings.ts";
import { readUvSettings, type UvSettings } from "./uv-settings.ts";

const PYPI: Setting = { value: "https://pypi.org/simple", origin: DEFAULT };

export interface PythonSourceOptions {
  /** Default: the index in the user's pip or uv settings, or else PyPI. `false` uses no index. */
  pipIndexUrl?: string | false;
  /** Directories or pages of wheels. */
  pipFindLinks?: string[];
}

export interface PythonSources {
  indexes: Setting[];
  findLinks: Setting[];
  /** Whether the user's settings chose the indexes, or chose to have none. */
  isPrivate: boolean;
  /** The path of uv, if it is to do the install. */
  uv?: string;
  /** More arguments for uv. */
  flags?: string[];
  pinned?: UvSettings["pinned"];
  /** The same for the installer, as variables: arguments would show passwords to other users. */
  variables: Variables;
}

/** Lists are split at spaces, so a path goes as an address. */
const listOf = (settings: Setting[], separator = " "): string | undefined =>
  settings
    .map(({ value }) =>
      value.includes("://") ? value.replaceAll(" ", "%20") : pathToFileURL(value).href,
    )
    .join(separator) || undefined;

function forPip(
  settings: UserSettings,
  pip: PipSettings,
  indexes: Setting[],
  findLinks: Setting[],
): Variables {
  const variables: Variables = {
    PIP_INDEX_URL: listOf(indexes.slice(0, 1)),
    PIP_EXTRA_INDEX_URL: listOf(indexes.slice(1)),
    PIP_NO_INDEX: indexes.length === 0 ? "1" : undefined,
    PIP_FIND_LINKS: listOf(findLinks),
  };
  for (const key of [...HOW, ...WHICH]) {
    const value = pip[key]?.value;
    if (value) variables[pipVariable(key)] = /cert/.test(key) ? settings.absolute(value) : value;
  }
  return variables;
}

async function fromUv(
  settings: UserSettings,
  pip: PipSettings,
  own: UvSettings,
  findLinks: Setting[],
): Promise<PythonSources> {
  const { value, origin } = own.defaultIndex ?? PYPI;
  const ranked = [...own.indexes, ...(value === false ? [] : [{ value, origin }])];
  const isPrivate = own.indexes.length > 0 || own.defaultIndex !== undefined;
  const { SSL_CLIENT_CERT } = settings.machine.env;
  for (const uv of onPath(settings.machine, "uv")) {
    if (!(await isFile(settings.machine, uv)) || (await settings.isInWorkspace(uv))) continue;
    const variables = {
      UV_INDEX: listOf(ranked.slice(0, -1)),
      UV_DEFAULT_INDEX: listOf(ranked.slice(-1)),
      UV_FIND_LINKS: listOf(findLinks, ","),
      UV_INSECURE_HOST: own.insecureHosts.join(" ") || undefined,
      UV_KEYRING_PROVIDER: own.keyring,
      UV_NATIVE_TLS: own.systemCertificates ? "1" : undefined,
      UV_EXCLUDE_NEWER: pip["uploaded-prior-to"]?.value || undefined,
      SSL_CLIENT_CERT,
    };
    const flags = (["only-binary", "no-binary"] as const).flatMap((key) =>
      wordsOf(pip[key]?.value.replaceAll(",", " ")).map((name) => `--${key}=${name}`),
    );
    return { indexes: ranked, findLinks, isPrivate, uv, flags, variables };
  }
  // uv stops at the first index that has a name. pip would take the highest version from any.
  const indexes = ranked.slice(0, 1);
  const variables = forPip(settings, pip, indexes, findLinks);
  // Unlike uv, pip passes over plain HTTP unless told to trust the host.
  const plain = [...indexes, ...findLinks].flatMap(
    ({ value }) => /^http:\/\/(?:[^/]*@)?([^/]+)/i.exec(value)?.[1] ?? [],
  );
  const hosts = [...wordsOf(variables.PIP_TRUSTED_HOST), ...own.insecureHosts, ...plain];
  variables.PIP_TRUSTED_HOST = hosts.join(" ").replace(/https?:\/\//g, "") || undefined;
  variables.PIP_KEYRING_PROVIDER ??= own.keyring;
  variables.PIP_CLIENT_CERT ??= SSL_CLIENT_CERT;
  return { indexes, findLinks, isPrivate, variables };
}

async function choose(
  settings: UserSettings,
  { pipIndexUrl, pipFindLinks }: PythonSourceOptions,
  runtime: Runtime,
): Promise<PythonSources> {
  const given = (value: string): Setting => ({ value: settings.absolute(value), origin: OPTION });
  const givenLinks = pipFindLinks?.map(given);
  if (pipIndexUrl || pipIndexUrl === false) {
    // Only certificates and proxies are wanted now, so a broken file need not stop the install.
    const pip = await readPipSettings(settings, runtime.prefix).catch(() => ({}));
    const [indexes, findLinks] = [pipIndexUrl ? [given(pipIndexUrl)] : [], givenLinks ?? []];
    const variables = forPip(settings, pip, indexes, findLinks);
    return { indexes, findLinks, isPrivate: false, variables };
  }

  let pip = await readPipSettings(settings, runtime.prefix);
  const each = (setting: Setting | undefined): Setting[] =>
    wordsOf(setting?.value).map((word) => ({
      value: settings.absolute(word),
      origin: setting?.origin ?? DEFAULT,
    }));
  const indexes = isTrue(pip["no-index"]?.value)
    ? []
    : [each(pip["index-url"])[0] ?? PYPI, ...each(pip["extra-index-url"])];
  const isPrivate = indexes.length === 0 || indexes.some(isConfigured);

  let pinned: PythonSources["pinned"];
  let links = each(pip["find-links"]);
  if (!isPrivate || runtime.kind === "uv") {
    const venv = isVenv(runtime) ? runtime.prefix : undefined;
    const uv = await readUvSettings(settings, venv);
    pinned = uv.pinned;
    links = [...links, ...uv.findLinks];
    const isUvs = runtime.kind === "uv";
    pip = isUvs ? { ...pip, ...uv.restrictions } : { ...uv.restrictions, ...pip };
    // Such a venv has no pip of its own, and its base's may be too old to keep out new releases.
    const needsUv = isUvs && !isPrivate && pip["uploaded-prior-to"]?.value;
    if (uv.indexes.length > 0 || uv.defaultIndex || needsUv)
      return { ...(await fromUv(settings, pip, uv, givenLinks ?? links)), pinned };
  }
  const findLinks = givenLinks ?? links;
  const variables = forPip(settings, pip, indexes, findLinks);
  return { indexes, findLinks, isPrivate, pinned, variables };
}

/** Options win. Then come pip's settings and then uv's, or the reverse in a venv that uv made. */
export async function pythonSources(
  settings: UserSettings,
  options: PythonSourceOptions,
  runtime: Runtime,
): Promise<PythonSources> {
  const sources = await choose(settings, options, runtime);
  // pip would warn of these, and go on to the public index.
  for (const { value, origin } of [...sources.indexes, ...sources.findLinks]) {
    if (isRemote(value)) continue;
    const path = value.startsWith("file://") ? fileURLToPath(value) : value;
    if (await settings.machine.fs.stat(path)) continue;
    const problem = "is neither an HTTP address nor a path that exists";
    if (origin !== OPTION) throw unusable(origin, `${value} ${problem}.`);
    // A host may name a folder of wheels before it has made it.
    settings.ignored.add(redact(`${value}, which ${problem}`));
  }
  return sources;
}
