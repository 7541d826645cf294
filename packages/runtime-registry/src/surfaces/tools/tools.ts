import { notify } from "../../callbacks.ts";
import type { Session } from "../../sessions/session.ts";
import { RUNTIME_TOOLS, type RuntimeContext, SNAPSHOT_TOOLS } from "./definitions.ts";
import { enterSandbox } from "./prepare.ts";
import { type ToolDescription, type ToolResult, ToolSet, type ToolSetOptions } from "./tool-set.ts";

export interface AgentTool extends ToolDescription {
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

export interface ToolOptions extends ToolSetOptions, Pick<RuntimeContext, "timeoutMs" | "root"> {
  /** Before an agent's first cell the session moves into the sandbox. `false` leaves it outside. */
  sandbox?: boolean;
  /**
   * Wraps each call whose input is valid, for the host's own queue or checks. `proceed` does the
   * tool's work, with any methods that it is given in place of the session's. Throw to refuse: the
   * model is shown the error's `code` and message.
   */
  around?: (
    call: { name: string; input: Record<string, unknown>; signal?: AbortSignal },
    proceed: (methods?: Replacements) => Promise<ToolResult>,
  ) => Promise<ToolResult>;
  onResult?: (call: { name: string; input: unknown; result: ToolResult }) => void;
}

export type RuntimeToolName =
  | "run_cell"
  | "list_runtimes"
  | "use_runtime"
  | "list_packages"
  | "install_packages"
  | "restart_kernel";
export type AgentTools = Record<RuntimeToolName | "snapshot" | "restore", AgentTool>;

/** An agent's tools for one session. None of them enables a runtime or grants anything. */
export function createTools(session: Session, options: ToolOptions = {}): AgentTools {
  const { timeoutMs, root, sandbox = true } = options;
  const set = new ToolSet([...RUNTIME_TOOLS, ...SNAPSHOT_TOOLS], options);
  const tools = set.tools.map(
    ({ name, description, inputSchema, readOnly }): AgentTool => ({
      name,
      description,
      inputSchema,
      readOnly,
      async execute(input, { signal, around = options.around } = {}) {
        const result = await set.call(
          name,
          input,
          (call, run) => {
            const proceed = async (methods?: Replacements): Promise<ToolResult> => {
              // Loading a snapshot runs code too.
              if (sandbox && (name === "run_cell" || name === "restore"))
                await enterSandbox(session, true);
              return run({ session: { ...session, ...methods }, timeoutMs, root });
            };
            return around ? around(call, proceed) : proceed();
          },
          signal,
        );
        notify(options.onResult, { name, input, result });
        return result;
      },
    }),
  );
  return Object.fromEntries(tools.map((each) => [each.name, each])) as AgentTools;
}
