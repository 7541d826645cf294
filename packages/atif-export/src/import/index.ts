export type { ImportOptions, ImportResult, LogFormat, SaveMedia } from "./context.ts";
export { type ImportLogOptions, importLog, type SubagentLog } from "./import.ts";
export {
  type ImportMessagesOptions,
  importAnthropicMessages,
  importOpenAiMessages,
} from "./messages.ts";
