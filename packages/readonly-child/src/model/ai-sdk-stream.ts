import type {
  LanguageModelV3Content,
  LanguageModelV3GenerateResult,
  LanguageModelV3Reasoning,
  LanguageModelV3StreamPart,
  LanguageModelV3Text,
} from "@ai-sdk/provider";

type Block = LanguageModelV3Text | LanguageModelV3Reasoning;

export type Reply = Pick<LanguageModelV3GenerateResult, "content"> &
  Partial<Pick<LanguageModelV3GenerateResult, "finishReason" | "usage">> & { error?: unknown };

/** Gathers a stream into the reply that `doGenerate` would have given. */
export async function collectStream(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  onText: (delta: string) => void,
): Promise<Reply> {
  const content: LanguageModelV3Content[] = [];
  const reply: Reply = { content };
  const blocks = new Map<string, Block>();
  try {
    for await (const part of stream) {
      if (part.type === "tool-call") content.push(part);
      else if (part.type === "error") reply.error ??= part.error;
      else if (part.type === "finish") {
        reply.finishReason = part.finishReason;
        reply.usage = part.usage;
      } else if (/^(?:text|reasoning)-/.test(part.type) && "id" in part) {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        const key = `${type} ${part.id}`;
        const block: Block = blocks.get(key) ?? { type, text: "" };
        if (!blocks.has(key)) content.push(block);
        blocks.set(key, block);
        if ("delta" in part) block.text += part.delta;
        if (part.type === "text-delta") onText(part.delta);
        // A signature or encrypted reasoning comes with the block's last parts.
        if ("providerMetadata" in part)
          block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
      }
    }
  } catch (error) {
    reply.error ??= error;
  }
  return reply;
}
