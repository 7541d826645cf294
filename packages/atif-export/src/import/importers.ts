import { aiSdk } from "./formats/ai-sdk.ts";
import { anthropic } from "./formats/anthropic.ts";
import { atif } from "./formats/atif.ts";
import { claudeCode } from "./formats/claude-code.ts";
import { codex } from "./formats/codex.ts";
import { geminiCli } from "./formats/gemini-cli.ts";
import { openAi } from "./formats/openai.ts";
import { openCode } from "./formats/opencode.ts";
import { otel } from "./formats/otel.ts";
import { pi } from "./formats/pi.ts";
import { responses } from "./formats/responses.ts";
import { miniSweAgent, sweAgent } from "./formats/swe-agent.ts";

/** Every format that is read. The first row that recognises a record gets the log. */
export const IMPORTERS = {
  atif,
  "claude-code": claudeCode,
  codex,
  "gemini-cli": geminiCli,
  pi,
  opencode: openCode,
  otel,
  "mini-swe-agent": miniSweAgent,
  "swe-agent": sweAgent,
  "ai-sdk": aiSdk,
  responses,
  openai: openAi,
  anthropic,
};

export type LogFormat = keyof typeof IMPORTERS;
export const LOG_FORMATS = Object.keys(IMPORTERS) as LogFormat[];

/** By format: the other shapes that it reads when `from` names it. `plain` is messages of text alone. */
export const ALSO_READS: Partial<Record<string, string[]>> = {
  openai: ["plain", "anthropic", "mini-swe-agent"],
  anthropic: ["plain", "openai"],
  "ai-sdk": ["plain"],
  responses: ["plain"],
  "mini-swe-agent": ["plain", "openai"],
};
