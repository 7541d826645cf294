import { devNull } from "node:os";
import type { Runtime } from "../../discovery/runtime.ts";
import { driverArguments } from "../../drivers.ts";
import { rUserFiles } from "../../grants/child-env.ts";
import type { Launcher } from "../../grants/launcher.ts";
import { lastLines } from "../../machine/run-program.ts";
import { DEFAULT, type Setting, type UserSettings, unusable } from "./user-settings.ts";

const CRAN = "https://cloud.r-project.org";

/** `options(repos)` as the profiles leave it. They are programs, so only R can tell. */
export async function rSources(
  settings: UserSettings,
  launcher: Launcher,
  runtime: Runtime,
): Promise<Setting[]> {
  const own = await launcher.environment(runtime);
  const files = rUserFiles(settings.machine, runtime.provenance === "user-own" ? own : {});
  const profile = (await settings.read(files.R_PROFILE_USER, String))?.origin;
  const program = {
    command: runtime.interpreterPath,
    args: driverArguments("r", "repositories", profile ? [profile] : []),
    env: { ...own, ...files, R_PROFILE_USER: devNull, R_DEFAULT_PACKAGES: "NULL" },
  };
  // A profile may read other files of the user's.
  const run = launcher.runner(runtime, [settings.machine.home, ...Object.values(files)]);
  const { code, ending, stdout, stderr } = await run(program, { timeoutMs: 30_000 });
  const site = "Rprofile.site";
  if (code !== 0) throw unusable(profile ?? site, `R ${ending}: ${lastLines(stderr)}`);
  return [...stdout.matchAll(/^repository (site|user) (.*)/gm)].map(([, by, value = ""]) => {
    if (["@CRAN@", CRAN, `${CRAN}/`].includes(value)) return { value: CRAN, origin: DEFAULT };
    const origin = (by === "user" && profile) || site;
    if (/^(https?|ftps?|file):/i.test(value)) return { value, origin };
    throw unusable(origin, `expected an address in options(repos); got "${value}".`);
  });
}
