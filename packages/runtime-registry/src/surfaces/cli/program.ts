import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Command, Option } from "commander";
import { version } from "../../../package.json";
import { defaultName } from "../../discovery/managed-names.ts";
import { addressOf, isRemote } from "../../discovery/remote/address.ts";
import type { InstallResult } from "../../environments/change.ts";
import type { EnvironmentResult } from "../../environments/managed.ts";
import { RuntimeRegistryError } from "../../errors.ts";
import { LANGUAGES } from "../../grants/catalog.ts";
import type { ListedInterpreter } from "../../grants/grants.ts";
import {
  changesText,
  packagesText,
  printable,
  runtimesText,
  settingsText,
  sourcesText,
  stateOf,
} from "../text.ts";
import { execute, type Report, type Request } from "./execute.ts";
import { rootOption } from "./flags.ts";
import { addMcpOptions, mcp } from "./mcp-command.ts";

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const locationOf = (text: string): string => (isRemote(text) ? addressOf(text) : resolve(text));

const listed = (runtime: ListedInterpreter): Report => ({
  value: { ok: true, ...runtime },
  text: `${stateOf(runtime)}: ${runtime.envId}`,
});

/** A result that may be a refusal. */
const outcome = (result: EnvironmentResult | InstallResult, text: string): Report => ({
  value: result,
  text,
  remarks: settingsText(result),
  refusal: result.ok ? undefined : result,
});

const finished = (result: EnvironmentResult): Report =>
  outcome(result, result.ok ? result.runtimeId : "");

export function createProgram(): Command {
  const program = new Command("runtime-registry")
    .description(
      "Find Python and R runtimes, and decide which may run and which may be changed.\nName a runtime by its id, by a path to it, or by a managed environment's name.",
    )
    .version(version)
    .exitOverride();

  function command(
    usage: string,
    summary: string,
    action: (request: Request) => Promise<Report>,
  ): Command {
    const subcommand = program
      .command(usage)
      .description(summary)
      .addOption(rootOption())
      .option("--json", "print JSON");
    return subcommand.action(() => execute(subcommand, action));
  }

  const withSources = (subcommand: Command): Command =>
    subcommand
      .option("--workspace <dir>", "a folder whose settings files do not count (default: this one)")
      .option("--micromamba <path>", "default: the first on PATH")
      .option(
        "--channel <channel>",
        "a conda channel; repeat for more (default: .condarc's, or conda-forge)",
        collect,
      )
      .option("--index-url <url>", "the Python index (default: pip's or uv's setting, or PyPI)")
      .option("--no-index", "give pip no index")
      .option("--find-links <dir>", "a directory of wheels; repeat for more", collect)
      .option("--cran <url>", "the repository for install.packages");

  command(
    "list",
    "list every Python and R, without running any",
    async ({ registry, flags, work }) => {
      const runtimes = await registry.list({
        workspace: work.workspace,
        verify: flags.verify,
        signal: work.signal,
        onDiagnostic: ({ source, message }) =>
          console.error(printable(`runtime-registry: ${source}: ${message}`)),
      });
      return { value: runtimes, text: runtimesText(runtimes) };
    },
  )
    .option(
      "--workspace <dir>",
      "a project whose environments to include (default: this directory)",
    )
    .option("--verify", "also start each enabled runtime");

  command("enable <runtime>", "allow a runtime to be started", async ({ registry, subject }) => {
    const runtime = await registry.enable(subject);
    if (runtime.runnable || runtime.provenance !== "user-own") return listed(runtime);
    const error = `It is enabled, but does not work: ${runtime.detail}`;
    const refusal = { ok: false, code: "RUNTIME_NOT_RUNNABLE", error } as const;
    return { value: { ...runtime, ...refusal }, text: "", refusal };
  });

  command("disable <runtime>", "forbid a runtime to be started", async ({ registry, subject }) => {
    const { runtimeId } = await registry.disable(subject);
    return { value: { ok: true, runtimeId, enabled: false }, text: `disabled: ${runtimeId}` };
  });

  command(
    "authorize <runtime>",
    "allow installs into an enabled runtime",
    async ({ registry, subject, flags }) =>
      listed(
        await (flags.revoke
          ? registry.deauthorize(subject)
          : registry.authorize(subject, { library: flags.library && resolve(flags.library) })),
      ),
  )
    .option("--library <dir>", "for R, the personal library to install into")
    .addOption(new Option("--revoke", "withdraw the permission").conflicts("library"));

  command(
    "register <path-or-address>",
    "include a path, or a Jupyter server's kernelspecs, in every search",
    async ({ registry, subject, flags: { allowHttp, tokenVariable, sync, maxFile } }) => {
      await registry.register(subject, { allowHttp, tokenVariable, sync, maxFileMiB: maxFile });
      const path = locationOf(subject);
      let remarks: string | undefined;
      if (isRemote(path))
        await registry.list({
          onDiagnostic({ source, message }) {
            if (source === path) remarks = message;
          },
        });
      else if (!existsSync(path))
        remarks = "Nothing is there yet. A server's address starts with http:// or https://.";
      return { value: { ok: true, path }, text: `registered: ${path}`, remarks };
    },
  )
    .option("--allow-http", "accept plain HTTP to a server beyond this machine")
    .option("--token-variable <name>", "the variable with its token (default: JUPYTER_TOKEN)")
    .option("--no-token-variable", "forget the variable that was named for it")
    .option("--sync", "keep a copy of each session's workspace there (the default)")
    .option("--no-sync", "copy no files to it or from it")
    .option("--max-file <mib>", "the largest file that is copied (default: 256)", Number);

  command(
    "unregister <path-or-address>",
    "forget a registered path or server",
    async ({ registry, subject }) => {
      await registry.unregister(subject);
      const path = locationOf(subject);
      return { value: { ok: true, path }, text: `unregistered: ${path}` };
    },
  );

  command("packages <runtime>", "list a runtime's packages", async ({ registry, subject }) => {
    const packages = await registry.packages(subject);
    return { value: packages, text: packagesText(packages) };
  });

  withSources(
    command(
      "sources [runtime]",
      "show where an install, or a new environment, would get its packages",
      async ({ registry, subject, work }) => {
        const value = await registry.packageSources(subject || undefined, work);
        const remarks = settingsText({ ...value, sources: [] });
        return { value, text: sourcesText(value), remarks };
      },
    ),
  );

  for (const [verb, summary] of [
    ["install", "install packages"],
    ["uninstall", "remove packages from a managed environment"],
  ] as const) {
    withSources(
      command(
        `${verb} <runtime> <packages...>`,
        summary,
        async ({ registry, subject, rest, work }) => {
          const result = await registry[verb](subject, rest, work);
          return outcome(result, changesText(result));
        },
      ),
    );
  }

  withSources(
    command(
      "create <name> [packages...]",
      "build a managed environment, or default-python or default-r",
      async ({ registry, subject, rest, flags, work }) => {
        const ofDefault = LANGUAGES.find((language) => defaultName(language) === subject);
        if (ofDefault && (rest.length > 0 || (flags.language ?? ofDefault) !== ofDefault)) {
          throw new RuntimeRegistryError(
            "INVALID_ENV_NAME",
            `${subject} has a fixed language and packages. Choose another name, or install into it afterwards.`,
          );
        }
        if (ofDefault) return finished(await registry.createDefault(ofDefault, work));
        const { language = "python" } = flags;
        return finished(
          await registry.create({ name: subject, language, packages: rest, ...work }),
        );
      },
    ),
  ).addOption(new Option("--language <language>", "default: python").choices(LANGUAGES));

  command("remove <runtime>", "delete a named environment", async ({ registry, subject, work }) =>
    finished(await registry.remove(subject, work)),
  );

  withSources(
    command(
      "repair <runtime>",
      "rebuild a managed environment, or check and clear an external one",
      async ({ registry, subject, work }) => finished(await registry.repair(subject, work)),
    ),
  );

  command(
    "reset-journal",
    "set an unreadable journal aside, once no installer is running",
    async ({ registry }) => {
      await registry.resetJournal();
      return { value: { ok: true }, text: "The journal is usable." };
    },
  );

  addMcpOptions(withSources(command("mcp", "serve an agent's tools over MCP, on stdio", mcp)));

  return program;
}
