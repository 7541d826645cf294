import { type Tool, tool } from "ai";
import type { Session } from "../sessions/session.ts";
import { type AgentTools, createTools, type ToolOptions, type ToolResult } from "./tools/tools.ts";

type AiSdkTools = Record<keyof AgentTools, Tool<Record<string, unknown>, ToolResult>>;

export interface AiSdkToolOptions extends ToolOptions {
  /** Set false for a model or provider that takes no images in a tool's result. Default: true. */
  images?: boolean;
}

/** The tools for the AI SDK. Your code gets each whole result; the model gets its `content`. */
export function createAiSdkTools(
  session: Session,
  { images = true, ...options }: AiSdkToolOptions = {},
): AiSdkTools {
  const entries = Object.values(createTools(session, options)).map(
    ({ name, description, inputSchema, execute }) => [
      name,
      tool({
        description,
        inputSchema,
        execute: (input, { abortSignal }) => execute(input, { signal: abortSignal }),
        toModelOutput({ output: { ok, content } }) {
          const text = content[0]?.type === "text" ? content[0].text : "";
          if (!images || content.length === 1) {
            const value = content.length > 1 ? `${text}\n[The figures were not sent.]` : text;
            return { type: ok ? "text" : "error-text", value };
          }
          // The SDK cannot mark a result with images as an error, but its text says that it failed.
          const value = content.map((part) =>
            part.type === "text"
              ? part
              : { type: "image-data" as const, data: part.data, mediaType: part.mimeType },
          );
          return { type: "content", value };
        },
      }),
    ],
  );
  return Object.fromEntries(entries);
}
