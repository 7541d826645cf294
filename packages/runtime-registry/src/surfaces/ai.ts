import { type Tool, tool } from "ai";
import type { Session } from "../sessions/session.ts";
import type { ToolResult } from "./tools/tool-set.ts";
import { type AgentTool, type AgentTools, createTools, type ToolOptions } from "./tools/tools.ts";

export type AiSdkTools<Name extends string> = Record<
  Name,
  Tool<Record<string, unknown>, ToolResult>
>;

export interface AiSdkOptions {
  /** Set false for a model or provider that takes no images in a tool's result. Default: true. */
  images?: boolean;
}

/** Any tools of this shape, for the AI SDK. Your code gets each whole result; the model its `content`. */
export function toAiSdkTools<Name extends string>(
  tools: Record<Name, AgentTool>,
  { images = true }: AiSdkOptions = {},
): AiSdkTools<Name> {
  const entries = Object.values<AgentTool>(tools).map(
    ({ name, description, inputSchema, execute }) => [
      name,
      tool({
        description,
        inputSchema,
        // OpenAI's Responses would otherwise make every optional field a required one.
        strict: false,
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

export function createAiSdkTools(
  session: Session,
  options: ToolOptions & AiSdkOptions = {},
): AiSdkTools<keyof AgentTools> {
  return toAiSdkTools(createTools(session, options), options);
}
