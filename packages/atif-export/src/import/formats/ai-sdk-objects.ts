/** Turns the AI SDK's live objects, which hold getters, bytes and URLs, into plain data. */
import type { JsonObject } from "../../json/value.ts";
import { asArray, asObject, asObjects } from "../fields.ts";

function toText(data: unknown): unknown {
  if (!(data instanceof Uint8Array || data instanceof ArrayBuffer)) return data;
  return btoa(Array.from(new Uint8Array(data), (byte) => String.fromCharCode(byte)).join(""));
}

/** From version 7, a file's data may be wrapped as `{ type: "data", data }`. */
const toPlainData = (data: unknown): unknown =>
  asObject(data).type === "data" ? toText(asObject(data).data) : toText(data);

function toPlainFile(file: unknown): JsonObject {
  const { mediaType, mimeType, base64 } = asObject(file);
  return { type: "file", mediaType: mediaType ?? mimeType, data: base64 };
}

function toPlainPart(part: JsonObject): JsonObject {
  if (part.type === "file" && part.file) return toPlainFile(part.file);
  const output = asObject(part.output);
  if (output.type === "content" && Array.isArray(output.value))
    return { ...part, output: { ...output, value: asObjects(output.value).map(toPlainPart) } };
  if (part.type !== "file" && part.type !== "image") return part;
  return { ...part, image: toPlainData(part.image), data: toPlainData(part.data) };
}

export function toPlainMessage(value: unknown): JsonObject {
  const message = asObject(value);
  return Array.isArray(message.content)
    ? { ...message, content: asObjects(message.content).map(toPlainPart) }
    : message;
}

/**
 * A step's parts, each result with the output that the model was sent: a tool's `toModelOutput`
 * decides that, and it is only in the response's messages.
 */
export function partsAsSeen({ content, response }: JsonObject): JsonObject[] {
  // Before version 7 the messages of earlier steps come first.
  const messages = asObjects(asArray(asObject(response).messages).slice(-2));
  const sent = messages
    .slice(messages.at(-1)?.role === "tool" ? 0 : -1)
    .flatMap((message) => asObjects(message.content))
    .filter(({ type }) => type === "tool-result");
  return asObjects(content).map((part) => {
    const index =
      part.type === "tool-result" && !part.isAsSeen
        ? sent.findIndex(({ toolCallId }) => toolCallId === part.toolCallId)
        : -1;
    return index < 0 ? part : { ...sent.splice(index, 1)[0], isAsSeen: true };
  });
}

/** Leaves out the request and response bodies, which repeat the whole conversation at every step. */
export function toPlainStep(value: unknown): JsonObject {
  const step = asObject(value);
  const { usage, finishReason, providerMetadata, stepNumber } = step;
  const { modelId, timestamp, messages } = asObject(step.response);
  const first = asObject(asArray(messages)[0]);
  const approved = stepNumber === 0 && first.role === "tool" ? [toPlainMessage(first)] : [];
  const response = { modelId, timestamp, messages: approved };
  const common = { usage, finishReason, providerMetadata, stepNumber, response };
  if (Array.isArray(step.content))
    return { ...common, content: partsAsSeen(step).map(toPlainPart) };
  const { text, reasoning, toolCalls, toolResults } = step;
  const files = asArray(step.files).map(toPlainFile);
  return { ...common, text, reasoning, toolCalls, toolResults, files };
}
