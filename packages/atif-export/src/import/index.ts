export type { ImportOptions, ImportResult, LogFormat, SaveMedia } from "./context.ts";
export {
  type ImportLogOptions,
  type ImportMessagesOptions,
  importAnthropicMessages,
  importLog,
  importOpenAiMessages,
  type SubagentLog,
} from "./import.ts";
