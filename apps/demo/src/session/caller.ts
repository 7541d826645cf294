import type { AgentMark } from "../store/records.ts";

/** Who gives a command, and what limits it. */
export interface Caller {
  /** The agent, and the call that it is making. Absent for the person. */
  actor?: AgentMark;
  signal?: AbortSignal;
  /** The tokens that an agent's task may use, and has used. A sub-agent spends from them too. */
  budget?: { readonly maxTokens: number; tokens: number };
}
