export interface ChildUsage {
  /** Cached tokens included. */
  inputTokens: number;
  outputTokens: number;
  cachedInputTokens: number;
  /** Whether any figure is a guess, at 4 bytes a token, because the server sent none. */
  estimated: boolean;
}

export type ChildEvent =
  | { type: "turn"; step: number; text: string; usage: ChildUsage }
  | { type: "tool-call"; id: string; name: string; arguments: string }
  | { type: "tool-result"; id: string; name: string; text: string; isError: boolean };

export interface RetryNotice {
  /** Why the request failed, such as "HTTP 429: Slow down". */
  reason: string;
  waitMs: number;
}

export type BudgetName =
  "maxSteps" | "maxToolCalls" | "maxTotalTokens" | "maxContextBytes" | "contextWindow";

/** How far a prompt has come. */
export interface Progress {
  usage: ChildUsage;
  /** Model turns. */
  steps: number;
  toolCalls: number;
  masked: number;
  limitReached?: BudgetName;
  /** The text of the latest turn, complete or not. */
  latestText: string;
}

export function noProgress(): Progress {
  const usage = { inputTokens: 0, outputTokens: 0, cachedInputTokens: 0, estimated: false };
  return { usage, steps: 0, toolCalls: 0, masked: 0, latestText: "" };
}
