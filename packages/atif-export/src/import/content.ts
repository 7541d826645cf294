import { stringifyExact } from "../json/exact.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import { canonicalMediaType } from "../media-type.ts";
import { audioSourceSchema, type ContentPart, imageSourceSchema } from "../schema.ts";
import type { Warn } from "../warnings.ts";
import { asObject, asString, type Context, warnUnknown } from "./context.ts";

export const textPart = (text: string): ContentPart => ({ type: "text", text });

/** Text alone becomes a plain string, which every reader of ATIF understands. */
export function joinParts(parts: readonly ContentPart[]): string | ContentPart[] {
  const filled = parts.filter((part) => part.text !== "");
  return filled.every(({ type }) => type === "text")
    ? filled.map(({ text }) => text).join("\n")
    : filled;
}

function placeholder(description: string, reason: string, warn: Warn): ContentPart {
  warn("media_omitted", `Wrote a placeholder for ${description}: ${reason}.`);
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

function inlineMedia(givenType: unknown, data: unknown, context: Context, warn: Warn): ContentPart {
  const mediaType = canonicalMediaType(asString(givenType) ?? "media");
  const image = imageSourceSchema.shape.media_type.safeParse(mediaType).data;
  const audio = audioSourceSchema.shape.media_type.safeParse(mediaType).data;
  const { saveMedia } = context.options;
  if (!image && !audio) return placeholder(mediaType, "ATIF has no such media type", warn);
  if (!saveMedia) return placeholder(mediaType, "no place to save media was given", warn);
  const bytes = typeof data === "string" ? decodeBase64(data) : undefined;
  if (!bytes) return placeholder(mediaType, "its data is not base64", warn);
  const path = saveMedia({ bytes, mediaType });
  if (image) return { type: "image", source: { media_type: image, path } };
  context.hasAudio = true;
  return { type: "audio", source: { media_type: audio as NonNullable<typeof audio>, path } };
}

function imageAt(url: string | undefined, context: Context, warn: Warn): ContentPart {
  if (!url) return placeholder("image", "the log holds neither its data nor a URL", warn);
  const inline = /^data:([^;,]*)[^,]*,/i.exec(url);
  if (inline) return inlineMedia(inline[1], url.slice(inline[0].length), context, warn);
  const extension = /^[^?#]*\.(\w+)(?:[?#]|$)/.exec(url)?.[1]?.toLowerCase();
  const mediaType = `image/${extension === "jpg" ? "jpeg" : extension}`;
  const source = imageSourceSchema.safeParse({ media_type: mediaType, path: url }).data;
  if (source) return { type: "image", source };
  warn("media_omitted", "Wrote an image's URL as text, as it does not show the media type.");
  return textPart(`[image at ${url}]`);
}

const textIn = (text: unknown): ContentPart | undefined =>
  typeof text === "string" ? textPart(text) : undefined;

/**
 * The three vendors' block types do not clash, so one reader serves them all.
 * A tool's own JSON may have such a `type` too, so a block also needs the field with its content.
 */
function readBlock(block: JsonObject, context: Context, warn: Warn): ContentPart | undefined {
  const source = asObject(block.source);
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
        asString(block.image_url) ?? asString(asObject(block.image_url).url),
        context,
        warn,
      );
    case "image":
    case "audio":
      // As MCP servers send them.
      if (block.data && block.mimeType)
        return inlineMedia(block.mimeType, block.data, context, warn);
      if (block.type === "audio" || !source.type) return undefined;
      return source.type === "base64"
        ? inlineMedia(source.media_type, source.data, context, warn)
        : imageAt(asString(source.url), context, warn);
    case "input_audio": {
      const { format, data } = asObject(block.input_audio);
      return inlineMedia(`audio/${asString(format)}`, data, context, warn);
    }
    case "file":
    case "input_file":
    case "document": {
      if (source.type === "text") return textPart(asString(source.data) ?? "");
      const isAttachment = block.type === "input_file" || source.type || isObject(block.file);
      if (!isAttachment) return undefined;
      const name = asString(asObject(block.file).filename ?? block.filename ?? block.title);
      return placeholder(name ? `file ${name}` : "file", "ATIF has no part for files", warn);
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
export function readParts(content: unknown, context: Context, warn: Warn): ContentPart[] {
  return blocksOf(content).flatMap((block) => {
    if (block == null) return [];
    if (typeof block === "string") return textPart(block);
    const part = readBlock(asObject(block), context, warn);
    if (!part) warnUnknown(warn, "content block", isObject(block) ? block.type : block);
    return part ?? [];
  });
}

const withoutEncrypted = (block: unknown): unknown =>
  isObject(block) && "encrypted_content" in block
    ? { ...block, encrypted_content: undefined }
    : block;

/** A tool may return any JSON, so what is no known block is kept as JSON text. */
export function readToolOutput(
  output: unknown,
  context: Context,
  warn: Warn,
): string | ContentPart[] {
  if (output == null || typeof output === "string") return output ?? "";
  const blocks = blocksOf(output).map(withoutEncrypted);
  const parts = blocks.map((block) => readBlock(asObject(block), context, warn));
  if (parts.length > 0 && !parts.some(Boolean)) {
    return stringifyExact(Array.isArray(output) && blocks.some(isObject) ? blocks : output);
  }
  return joinParts(parts.map((part, index) => part ?? textPart(stringifyExact(blocks[index]))));
}
