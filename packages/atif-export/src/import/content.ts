import { stringifyExact } from "../json/exact.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import { canonicalMediaType } from "../media-type.ts";
import { audioSourceSchema, type ContentPart, imageSourceSchema } from "../schema.ts";
import type { Context } from "./context.ts";
import { asObject, asString } from "./fields.ts";

export const textPart = (text: string): ContentPart => ({ type: "text", text });

/** Text alone becomes a plain string, which every reader of ATIF understands. */
export function joinParts(parts: readonly ContentPart[]): string | ContentPart[] {
  if (parts.length < 2 && parts[0]?.source === undefined) return parts[0]?.text ?? "";
  const filled = parts.filter((part) => part.text !== "");
  return filled.every(({ type }) => type === "text")
    ? filled.map(({ text }) => text).join("\n")
    : filled;
}

function placeholder(description: string, reason: string, context: Context): ContentPart {
  context.warn("media_omitted", `Wrote a placeholder for ${description}: ${reason}.`);
  return textPart(`[${description} omitted]`);
}

function decodeBase64(data: string): Uint8Array | undefined {
  try {
    const binary = atob(data);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return bytes;
  } catch {
    return undefined;
  }
}

function inlineMedia(givenType: unknown, data: unknown, context: Context): ContentPart {
  const mediaType = canonicalMediaType(asString(givenType) ?? "media");
  const image = imageSourceSchema.shape.media_type.safeParse(mediaType).data;
  const audio = audioSourceSchema.shape.media_type.safeParse(mediaType).data;
  const { saveMedia } = context.options;
  if (!image && !audio) return placeholder(mediaType, "ATIF has no such media type", context);
  if (!saveMedia) return placeholder(mediaType, "no place to save media was given", context);
  const bytes = typeof data === "string" ? decodeBase64(data) : undefined;
  if (!bytes) return placeholder(mediaType, "its data is not base64", context);
  const path = saveMedia({ bytes, mediaType });
  if (image) return { type: "image", source: { media_type: image, path } };
  context.hasAudio = true;
  return { type: "audio", source: { media_type: audio as NonNullable<typeof audio>, path } };
}

function imageAt(url: string | undefined, context: Context): ContentPart {
  if (!url) return placeholder("image", "the log holds neither its data nor a URL", context);
  const inline = /^data:([^;,]*)[^,]*,/i.exec(url);
  if (inline) return inlineMedia(inline[1], url.slice(inline[0].length), context);
  const extension = /^[^?#]*\.(\w+)(?:[?#]|$)/.exec(url)?.[1]?.toLowerCase();
  const mediaType = `image/${extension === "jpg" ? "jpeg" : extension}`;
  const source = imageSourceSchema.safeParse({ media_type: mediaType, path: url }).data;
  if (source) return { type: "image", source };
  context.warn(
    "media_omitted",
    "Wrote an image's URL as text, as it does not show the media type.",
  );
  return textPart(`[image at ${url}]`);
}

/** An attachment whose data is base64, or a URL of any kind. */
export function attachment(
  mediaType: unknown,
  data: unknown,
  name: unknown,
  context: Context,
): ContentPart {
  const text = asString(data);
  const isUrl = text !== undefined && /^[a-z][\w+.-]{0,20}:/i.test(text);
  const type = canonicalMediaType(asString(mediaType) ?? "image/");
  if (!/^(?:image|audio)\//.test(type)) {
    const address = isUrl && !text.startsWith("data:") ? text : undefined;
    const description = ["file", asString(name), address].filter(Boolean).join(" ");
    return placeholder(description, "ATIF has no part for files", context);
  }
  if (!isUrl) return inlineMedia(mediaType ?? "image", data, context);
  const source = imageSourceSchema.safeParse({ media_type: type, path: text }).data;
  return source && !text.startsWith("data:") ? { type: "image", source } : imageAt(text, context);
}

const textIn = (text: unknown): ContentPart | undefined =>
  typeof text === "string" ? textPart(text) : undefined;

/**
 * The vendors' block types do not clash, so one reader serves them all.
 * A tool's own JSON may have such a `type` too, so a block also needs the field with its content.
 */
function readBlock(block: JsonObject, context: Context): ContentPart | undefined {
  const source = asObject(block.source);
  const mediaType = block.mediaType ?? block.mimeType ?? block.mime;
  switch (block.type) {
    case "text":
    case "input_text":
    case "output_text":
    case "summary_text":
    case "reasoning_text":
      return textIn(block.text);
    case "refusal":
      return textIn(block.refusal);
    case "image_url":
    case "input_image":
      return imageAt(
        asString(block.image_url ?? block.image) ?? asString(asObject(block.image_url).url),
        context,
      );
    case "image":
    case "audio":
      // As MCP servers and the AI SDK send them.
      if (block.image || (block.data && mediaType)) {
        return attachment(mediaType, block.image ?? block.data, undefined, context);
      }
      if (block.type === "audio" || !source.type) return undefined;
      return source.type === "base64"
        ? inlineMedia(source.media_type, source.data, context)
        : imageAt(asString(source.url), context);
    case "input_audio": {
      const { format, data } = asObject(block.input_audio);
      return inlineMedia(`audio/${asString(format)}`, data, context);
    }
    case "media":
    case "image-data":
    case "image-url":
    case "file-data":
    case "file-url":
    case "file":
    case "input_file":
    case "document": {
      // The AI SDK 7 wraps a file's bytes, address or text in an object.
      const wrapped = asObject(block.data);
      if (wrapped.type === "text") return textIn(wrapped.text);
      const data = wrapped.data ?? wrapped.url ?? block.data ?? block.url ?? block.uri;
      if (data && (mediaType || block.type === "image-url")) {
        return attachment(mediaType, data, block.filename, context);
      }
      if (source.type === "text") return textPart(asString(source.data) ?? "");
      const isAttachment = block.type === "input_file" || source.type || isObject(block.file);
      if (!isAttachment) return undefined;
      const name = asString(asObject(block.file).filename ?? block.filename ?? block.title);
      return placeholder(name ? `file ${name}` : "file", "ATIF has no part for files", context);
    }
    case "encrypted_content":
    case "redacted_thinking":
      return textPart("");
    default:
      return undefined;
  }
}

export const blocksOf = (content: unknown): unknown[] =>
  Array.isArray(content) ? content : [content];

/** The parts of a message whose content is a string, a block, a list of them, or nothing. */
export function readParts(content: unknown, context: Context): ContentPart[] {
  const parts: ContentPart[] = [];
  for (const block of blocksOf(content)) {
    if (block == null) continue;
    const part = typeof block === "string" ? textPart(block) : readBlock(asObject(block), context);
    if (part) parts.push(part);
    else context.warnUnknown("content block", isObject(block) ? block.type : block);
  }
  return parts;
}

/** The text among the parts. */
export const textOf = (parts: readonly ContentPart[]): string =>
  parts.flatMap(({ text }) => text || []).join("\n");

/** An error of any shape as text: its message, or else all of it. */
export function errorText(error: unknown): string | undefined {
  if (error == null || typeof error === "string") return error ?? undefined;
  return asString(asObject(error).message) ?? stringifyExact(error);
}

const withoutEncrypted = (block: unknown): unknown =>
  isObject(block) && "encrypted_content" in block
    ? { ...block, encrypted_content: undefined }
    : block;

/** A tool may return any JSON, so what is no known block is kept as JSON text. */
export function readToolOutput(output: unknown, context: Context): string | ContentPart[] {
  if (output == null || typeof output === "string") return output ?? "";
  const blocks = blocksOf(output).map(withoutEncrypted);
  const parts = blocks.map((block) => readBlock(asObject(block), context));
  if (parts.length > 0 && !parts.some(Boolean)) {
    return stringifyExact(Array.isArray(output) && blocks.some(isObject) ? blocks : output);
  }
  return joinParts(parts.map((part, index) => part ?? textPart(stringifyExact(blocks[index]))));
}
