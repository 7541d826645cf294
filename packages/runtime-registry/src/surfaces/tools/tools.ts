import pLimit from "p-limit";
import * as z from "zod";
import { notify } from "../../callbacks.ts";
import { LANGUAGE_NAMES } from "../../discovery/runtime.ts";
import { type Refusal, RuntimeRegistryError, refusalOf, throwIfAborted } from "../../errors.ts";
import type { Session } from "../../sessions/session.ts";
import type { Snapshot } from "../../sessions/snapshots/snapshots.ts";
import {
  type NotebookLanguage,
  type NotebookRuntimeListing,
  notebookLanguageSchema,
} from "../../shapes/schemas.ts";
import { changesText, settingsText } from "../text.ts";
import { type ModelResult, refusalResult, textResult, toModelResult } from "./model-result.ts";

export interface ToolResult extends ModelResult {
  /** For the host: what the session's method returned, whole, with its receipt. */
  details: unknown;
}

export interface AgentTool {
  name: string;
  description: string;
  inputSchema: z.ZodObject;
  /** It changes nothing. */
  readOnly: boolean;
  /** Checks its input, and never rejects. An `around` given here replaces the one of the options. */
  execute(
    input: unknown,
    options?: { signal?: AbortSignal } & Pick<ToolOptions, "around">,
  ): Promise<ToolResult>;
}

/** The session's methods by which tools change it. */
type Replacements = Partial<
  Pick<Session, "run" | "bind" | "switch" | "install" | "restart" | "snapshot" | "restore">
>;

export interface ToolOptions {
  /**
   * Wraps each call whose input is valid, for the host's own queue or checks. `proceed` does the
   * tool's work, with any methods that it is given in place of the session's. Throw to refuse: the
   * model is shown the error's `code` and message.
   */
  around?: (
    call: { name: ToolName; input: Record<string, unknown>; signal?: AbortSignal },
    proceed: (methods?: Replacements) => Promise<ToolResult>,
  ) => Promise<ToolResult>;
  /** A cell's time limit where the model names none. Default: 120 000. */
  timeoutMs?: number;
  onResult?: (call: { name: string; input: unknown; result: ToolResult }) => void;
}

type ToolName =
  | "run_cell"
  | "list_runtimes"
  | "use_runtime"
  | "list_packages"
  | "install_packages"
  | "restart_kernel"
  | "snapshot"
  | "restore";
export type AgentTools = Record<ToolName, AgentTool>;

const MAX_TIMEOUT_SECONDS = 3600;
const language = notebookLanguageSchema.default("python").describe("Default: python");

function outcome<T extends { ok: true } | Refusal>(
  details: T,
  describe: (done: Extract<T, { ok: true }>) => string,
): ToolResult {
  const shown = details.ok
    ? textResult(describe(details as Extract<T, { ok: true }>))
    : refusalResult(details);
  return { ...shown, details };
}

const listing = (heading: string, skipped: Snapshot["skipped"]): string =>
  skipped.length === 0
    ? ""
    : `\n${heading}:${skipped.map(({ name, reason }) => `\n- ${name}: ${reason}`).join("")}`;

/** With nothing bound, the only enabled runtime of the language is the one that was meant. */
async function bindOnlyRuntime(session: Session, language: NotebookLanguage): Promise<void> {
  if ((await session.bindings())[language]) return;
  const [only, ...others] = (await session.list()).filter(
    (each) => each.language === language && each.runnable,
  );
  if (!only || others.length > 0) return;
  const bound = await session.bind(language, only.runtimeId);
  if (!bound.ok) throw new RuntimeRegistryError(bound.code, bound.error);
}

function runtimesText(runtimes: NotebookRuntimeListing[], kind = ""): string {
  if (runtimes.length === 0)
    return `No ${kind}runtime is enabled. Ask the user to enable one, in this application or with \`runtime-registry list\` and \`runtime-registry enable PATH\`.`;
  const lines = runtimes.map(
    ({ language, runtimeId, label, bound, detail }) =>
      `${language}: ${runtimeId} - ${label}${bound ? " [in use]" : ""}${detail ? ` [unusable: ${detail}]` : ""}`,
  );
  return `Enabled runtimes, for use_runtime:\n${lines.join("\n")}`;
}

/** A host's error keeps its own code. A failed system call is a SYSTEM_ERROR, as everywhere. */
function failure(error: unknown): ToolResult {
  const { code, syscall } = Object(error) as NodeJS.ErrnoException;
  const details = { ...refusalOf(error), ...(typeof code === "string" && !syscall && { code }) };
  return { ...refusalResult(details), details };
}

/** An agent's tools for one session. None of them enables a runtime or grants anything. */
export function createTools(session: Session, options: ToolOptions = {}): AgentTools {
  // Models send several calls at once, and mean them in order.
  const inOrder = pLimit(1);

  function tool<Shape extends z.ZodRawShape>(
    name: ToolName,
    description: string,
    shape: Shape,
    work: (
      session: Session,
      input: z.output<z.ZodObject<Shape>>,
      signal?: AbortSignal,
    ) => Promise<ToolResult>,
  ): AgentTool {
    const inputSchema = z.object(shape);
    const execute: AgentTool["execute"] = async (input, given = {}) => {
      const { signal, around = options.around } = given;
      const result = await inOrder(async () => {
        throwIfAborted(signal);
        const { data, error } = inputSchema.safeParse(input ?? {});
        if (error) throw new RuntimeRegistryError("INVALID_ARGUMENT", z.prettifyError(error));
        const proceed = async (methods?: Replacements): Promise<ToolResult> => {
          // The call may have been cancelled while it waited in the host's queue.
          throwIfAborted(signal);
          return work({ ...session, ...methods }, data, signal);
        };
        return around ? around({ name, input: data, signal }, proceed) : proceed();
      }).catch(failure);
      notify(options.onResult, { name, input, result });
      return result;
    };
    return { name, description, inputSchema, readOnly: name.startsWith("list_"), execute };
  }

  const tools = [
    tool(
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
          .describe("For a slow cell"),
      },
      async (session, { code, language, timeoutSeconds }, signal) => {
        await bindOnlyRuntime(session, language);
        const timeoutMs = timeoutSeconds ? timeoutSeconds * 1000 : options.timeoutMs;
        const details = await session.run(language, code, { signal, timeoutMs, trackFiles: true });
        if (details.status !== "refused" || details.code !== "RUNTIME_NOT_ENABLED")
          return { ...toModelResult(details), details };
        const choices = (await session.list()).filter((each) => each.language === language);
        const kind = `${LANGUAGE_NAMES[language]} `;
        const text = `${details.code}: No ${kind}runtime is in use.\n${runtimesText(choices, kind)}`;
        return { ...textResult(text, false), details };
      },
    ),
    tool(
      "list_runtimes",
      "List the Python and R runtimes that the user has enabled.",
      {},
      async (session) => {
        const details = await session.list();
        return { ...textResult(runtimesText(details)), details };
      },
    ),
    tool(
      "use_runtime",
      "Choose the enabled runtime that a language's cells run in. Changing it loses that language's variables.",
      { runtime: z.string().describe("An id from list_runtimes"), language },
      async (session, { runtime, language }) => {
        const same = (await session.bindings())[language]?.runtimeId === runtime;
        const result = await session[same ? "bind" : "switch"](language, runtime);
        return outcome(result, ({ bound }) => `Cells now run in ${bound.label}.`);
      },
    ),
    tool(
      "list_packages",
      "List the packages of the runtime in use, with their versions.",
      { language, filter: z.string().optional().describe("Only names that contain this") },
      async (session, { language, filter = "" }, signal) => {
        await bindOnlyRuntime(session, language);
        const all = await session.packages(language, { signal });
        const details = all.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
        const text = details.map(({ name, version }) => `${name} ${version}`).join("\n");
        return { ...textResult(text || "No packages found."), details };
      },
    ),
    tool(
      "install_packages",
      "Install packages into the runtime in use, if the user has allowed installs there. Use this, not pip or install.packages in a cell.",
      { packages: z.array(z.string()).min(1).describe('Such as "pandas" or "numpy>=2"'), language },
      async (session, { packages, language }, signal) => {
        await bindOnlyRuntime(session, language);
        const details = await session.install(language, packages, { signal });
        const advice = "The kernel may have loaded the old versions. Use restart_kernel.";
        const lines = [changesText(details), settingsText(details), details.needsRestart && advice];
        const text = lines.filter(Boolean).join("\n");
        if (details.ok) return { ...textResult(text), details };
        return { ...refusalResult(details, `${details.log.slice(-4000)}${text}`), details };
      },
    ),
    tool(
      "restart_kernel",
      "Start a language's kernel afresh. Its variables are lost; files stay.",
      { language },
      async (session, { language }) => {
        await session.restart(language);
        return outcome({ ok: true }, () => "The kernel's variables are gone.");
      },
    ),
    tool(
      "snapshot",
      "Save the variables of both languages, to come back to with restore. Quick, so use it before trying something that may not work.",
      { files: z.boolean().default(false).describe("Also save the working directory's files") },
      async (session, { files }, signal) =>
        outcome(
          await session.snapshot({ files, signal }),
          ({ id, skipped }) => `Saved as snapshot ${id}.${listing("Not saved", skipped)}`,
        ),
    ),
    tool(
      "restore",
      "Go back to a snapshot: its variables, and its files if it has them. The present state is saved first, as another snapshot.",
      {
        id: z.string().describe("From snapshot or restore"),
        files: z.boolean().optional().describe("false leaves the files as they are"),
      },
      async (session, { id, files }, signal) =>
        outcome(
          await session.restore(id.trim(), { files: files ? undefined : files, signal }),
          ({ restored, skipped, previous }) =>
            `Restored the variables${restored.files ? " and files" : ""}.${listing("Not restored", skipped)}\nWhat they replaced is snapshot ${previous.id}.${listing("That lacks", previous.skipped)}`,
        ),
    ),
  ];
  return Object.fromEntries(tools.map((each) => [each.name, each])) as AgentTools;
}
