import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { DRIVERS_FOLDER } from "../../drivers.ts";
import type { Refusal, RuntimeRegistryError } from "../../errors.ts";
import type { Session } from "../../sessions/session.ts";
import type { Snapshot } from "../../sessions/snapshots/snapshots.ts";
import type { JupyterOutput } from "../../shapes/jupyter.ts";
import { type NotebookLanguage, notebookLanguageSchema } from "../../shapes/schemas.ts";
import { changesText, settingsText } from "../text.ts";
import { outputsResult, refusalResult, toModelResult, withText } from "./model-result.ts";
import { bindDefault } from "./prepare.ts";
import { defineTool, said, type ToolDefinition, type ToolResult } from "./tool-set.ts";

export interface RuntimeContext {
  session: Session;
  /** A cell's time limit where the model names none. */
  timeoutMs?: number;
  /** Lines to put above a cell's output, such as its number. */
  heading?(): string;
  /** The registry's root, so that a refusal can give the whole command that lifts it. */
  root?: string;
}

const MAX_TIMEOUT_SECONDS = 86_400;
const language = notebookLanguageSchema.default("python").describe("Default: python");

const shellWord = (text: string): string =>
  /^[\w/.:@=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** The user's shell may be in any folder, where the bare name would not be found. */
function command(verb: string, subject: string, root?: string): string {
  const installed = join(DRIVERS_FOLDER, "../../../.bin/runtime-registry");
  const words = [existsSync(installed) ? installed : "runtime-registry", verb, subject];
  return `\`${[...words, ...(root ? ["--root", root] : [])].map(shellWord).join(" ")}\``;
}

function outcome<T extends { ok: true } | Refusal>(
  details: T,
  describe: (done: Extract<T, { ok: true }>) => string,
): ToolResult {
  if (!details.ok) return { ...refusalResult(details), details };
  return said(describe(details as Extract<T, { ok: true }>), details);
}

function listing(heading: string, skipped: Snapshot["skipped"], remedy?: string): string {
  if (skipped.length === 0) return "";
  const lines = skipped.map(({ name, reason }) => `- ${name}: ${reason}`);
  if (remedy && skipped.some(({ language }) => language)) lines.push(remedy);
  return `\n${heading}:\n${lines.join("\n")}`;
}

const howToEnable = (root?: string): string =>
  `Ask the user to enable one, in this application or with ${command("enable", "PATH", root)}.`;

async function installAdvice(
  { session, root }: RuntimeContext,
  language: NotebookLanguage,
): Promise<string> {
  const runtimeId = (await session.bindings())[language]?.runtimeId ?? "PATH";
  return `Ask the user to install it, or to allow installs with ${command("authorize", runtimeId, root)}.`;
}

export const RUNTIME_TOOLS: readonly ToolDefinition<RuntimeContext>[] = [
  defineTool(
    "run_cell",
    "Run Python or R code as a notebook cell. Variables last from cell to cell. The working directory holds the user's files. Returns what was printed, the last expression's value, figures, and the names of changed files. Long output is cut, so print summaries.",
    {
      code: z.string(),
      language,
      timeoutSeconds: z
        .number()
        .positive()
        .max(MAX_TIMEOUT_SECONDS)
        .optional()
        .describe("Its time limit"),
    },
    async ({ code, language, timeoutSeconds }, context) => {
      const { session, signal, showProgress, mask, heading, root } = context;
      const headed = (text: string): string => (heading ? `${heading()}\n${text}` : text);
      let soFar: readonly JupyterOutput[] = [];
      showProgress(() => headed(outputsResult(mask(soFar)).text));
      await bindDefault(session, language);
      const running = session.run(language, code, {
        signal,
        timeoutMs: timeoutSeconds ? timeoutSeconds * 1000 : context.timeoutMs,
        trackFiles: true,
        onJupyterOutputs(outputs) {
          soFar = outputs;
        },
      });
      const details = await running.catch((error: RuntimeRegistryError) => {
        // A host's own `run` may throw where the session's gives a refusal.
        if (error.code !== "RUNTIME_NOT_ENABLED") throw error;
        return { ok: false, status: "refused", code: error.code, error: error.message } as const;
      });
      if (details.status !== "refused") {
        const shown = toModelResult({ ...details, jupyterOutputs: mask(details.jupyterOutputs) });
        return { ...withText(shown, headed), details };
      }
      const advice = details.code === "RUNTIME_NOT_ENABLED" ? howToEnable(root) : undefined;
      return { ...refusalResult(details, advice), details };
    },
  ),
  defineTool(
    "list_runtimes",
    "List the Python and R runtimes that the user has enabled.",
    {},
    async (_, { session, root }) => {
      const runtimes = await session.list();
      const lines = runtimes.map(
        ({ language, runtimeId, label, bound, detail }) =>
          `${language}: ${runtimeId} - ${label}${bound ? " [in use]" : ""}${detail ? ` [unusable: ${detail}]` : ""}`,
      );
      return said(lines.join("\n") || `No runtime is enabled. ${howToEnable(root)}`, runtimes);
    },
  ),
  defineTool(
    "use_runtime",
    "Choose the enabled runtime that a language's cells run in. Changing it loses that language's variables.",
    { runtime: z.string().describe("An id from list_runtimes"), language },
    async ({ runtime, language }, { session }) => {
      const same = (await session.bindings())[language]?.runtimeId === runtime;
      const result = await session[same ? "bind" : "switch"](language, runtime);
      return outcome(result, ({ bound }) => `Cells now run in ${bound.label}.`);
    },
  ),
  defineTool(
    "list_packages",
    "List the packages of the runtime in use, with their versions.",
    { language, filter: z.string().optional().describe("Only names that contain this") },
    async ({ language, filter = "" }, { session, signal }) => {
      await bindDefault(session, language);
      const all = await session.packages(language, { signal });
      const found = all.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
      const text = found.map(({ name, version }) => `${name} ${version}`).join("\n");
      return said(text || "No packages found.", found);
    },
  ),
  defineTool(
    "install_packages",
    "Install packages into the runtime in use, if the user has allowed installs there. Use this, not pip or install.packages in a cell.",
    { packages: z.array(z.string()).min(1).describe('Such as "pandas" or "numpy>=2"'), language },
    async ({ packages, language }, context) => {
      const { session, signal } = context;
      await bindDefault(session, language);
      const details = await session.install(language, packages, { signal });
      const restart = "The kernel may have loaded the old versions. Use restart_kernel.";
      const lines = [changesText(details), settingsText(details), details.needsRestart && restart];
      const text = lines.filter(Boolean).join("\n");
      if (details.ok) return said(text, details);
      const needsGrant = details.code === "INSTALL_NOT_AUTHORIZED";
      const more = needsGrant
        ? await installAdvice(context, language)
        : details.log.slice(-4000) + text;
      return { ...refusalResult(details, more), details };
    },
  ),
  defineTool(
    "restart_kernel",
    "Start a language's kernel afresh. Its variables are lost; files stay.",
    { language },
    async ({ language }, { session }) => {
      await session.restart(language);
      return said("The kernel's variables are gone.", { ok: true });
    },
  ),
];

/** For a session without a notebook, whose checkpoints would take their place. */
export const SNAPSHOT_TOOLS: readonly ToolDefinition<RuntimeContext>[] = [
  defineTool(
    "snapshot",
    "Save the variables and files, to come back to with restore. Quick, so use it before trying something that may not work.",
    { files: z.boolean().default(true).describe("false saves only the variables") },
    async ({ files }, { session, signal }) =>
      outcome(
        await session.snapshot({ files, signal }),
        ({ id, skipped }) =>
          `Saved as snapshot ${id}.${listing("Not saved", skipped, "After a restore, run the code that made these again.")}`,
      ),
  ),
  defineTool(
    "restore",
    "Go back to a snapshot: its variables, and its files if it has them. The present state is saved first, as another snapshot.",
    {
      id: z.string().describe("From snapshot or restore"),
      files: z.boolean().optional().describe("false leaves the files as they are"),
    },
    async ({ id, files }, { session, signal }) =>
      outcome(await session.restore(id.trim(), { files, signal }), (done) =>
        [
          `Restored the variables${done.restored.files ? " and files" : ", but no files"}.`,
          listing(
            "Not restored",
            done.skipped,
            "Run the code that made these again before you use them.",
          ),
          done.left.length > 0 && `\nLeft as someone else changed them: ${done.left.join(", ")}`,
          `\nWhat they replaced is snapshot ${done.previous.id}.`,
          listing("That lacks", done.previous.skipped),
        ]
          .filter(Boolean)
          .join(""),
      ),
  ),
];
