import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3TextPart,
} from "@ai-sdk/provider";
import { imageDimensionsFromData } from "image-dimensions";

// Anthropic's limits, which are the strictest. Past 20 images it allows only 2,000 pixels a side.
const MAX_SIDE = 8000;
const MAX_IMAGES = 20;
const MAX_IMAGE_BASE64 = 5 * 2 ** 20;
const MAX_TOTAL_BASE64 = 20 * 2 ** 20;
const TYPES = /^image\/(?:png|jpeg|gif|webp|\*)$/;

interface Part {
  type: string;
  mediaType?: string;
  data?: Uint8Array | string | URL;
}

const isImage = ({ type, mediaType }: Part): boolean =>
  type.startsWith("image-") || Boolean(mediaType?.startsWith("image/"));

const textPart = (text: string): LanguageModelV3TextPart => ({ type: "text", text });

function base64Length({ data }: Part): number {
  if (data instanceof Uint8Array) return Math.ceil(data.length / 3) * 4;
  return typeof data === "string" ? data.length : 0;
}

/** Why a provider would refuse the image, and with it this request and every later one. */
function flawOf(image: Part): string | undefined {
  const { data, mediaType } = image;
  if (mediaType && !TYPES.test(mediaType)) return `its type is ${mediaType}`;
  if (base64Length(image) > MAX_IMAGE_BASE64) return "its file is too large";
  if (data === undefined || data instanceof URL) return undefined;
  const size = imageDimensionsFromData(
    typeof data === "string" ? Buffer.from(data, "base64") : data,
  );
  if (!size) return "its data is damaged";
  const { width, height } = size;
  if (Math.max(width, height) <= MAX_SIDE) return undefined;
  return `it has ${width} by ${height} pixels, and the limit is ${MAX_SIDE} a side`;
}

/** A copy of the message, with text in place of each image for which `replace` gives some. */
function replaceImages(
  message: LanguageModelV3Message,
  replace: (image: Part) => string | undefined,
): LanguageModelV3Message {
  const convert = <P extends Part>(part: P): P | LanguageModelV3TextPart => {
    const text = isImage(part) && replace(part);
    return text ? textPart(text) : part;
  };
  if (message.role === "user") return { ...message, content: message.content.map(convert) };
  if (message.role !== "tool") return message;
  const content = message.content.map((part) =>
    part.type === "tool-result" && part.output.type === "content"
      ? { ...part, output: { ...part.output, value: part.output.value.map(convert) } }
      : part,
  );
  return { ...message, content };
}

/**
 * Describes the images that cannot be sent, and lets the oldest go when there are too many. They go
 * in batches, so that most requests still start as the last one did and are read from the cache.
 * `changedAt` is the last message whose images pushed out earlier ones.
 */
export function limitImages(
  given: LanguageModelV3Prompt,
  seesImages: boolean,
): { prompt: LanguageModelV3Prompt; changedAt: number } {
  const kept: number[] = [];
  let [dropped, changedAt] = [0, 0];
  const isOver = (share: number): boolean =>
    kept.length > share * MAX_IMAGES ||
    kept.reduce((sum, length) => sum + length, 0) > share * MAX_TOTAL_BASE64;

  const described = given.map((message, at) =>
    replaceImages(message, (image) => {
      const flaw = seesImages ? flawOf(image) : "this model is sent text only";
      if (flaw) return `[There is an image here, which is not shown: ${flaw}.]`;
      kept.push(base64Length(image));
      if (isOver(1)) {
        for (; isOver(0.5); dropped++) kept.shift();
        changedAt = at;
      }
      return undefined;
    }),
  );
  const prompt = described.map((message) =>
    replaceImages(message, () =>
      dropped-- > 0 ? "[An image was here. It made way for later ones.]" : undefined,
    ),
  );
  return { prompt, changedAt };
}

/** In Chat Completions a tool's result is text, so its images follow in a message of the user's. */
export function moveImagesOutOfResults(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  const moved: (LanguageModelV3TextPart | LanguageModelV3FilePart)[] = [];
  return prompt.flatMap((message, at): LanguageModelV3Prompt => {
    if (message.role !== "tool") return [message];
    const content = message.content.map((result) => {
      if (result.type !== "tool-result" || result.output.type !== "content") return result;
      const lines = result.output.value.map((part) => {
        if (part.type === "text") return part.text;
        const data = "data" in part ? part.data : "url" in part && new URL(part.url);
        if (!data || !isImage(part)) return "[There is a file here, which is not shown.]";
        const { mediaType = "image/*" }: Part = part;
        moved.push(textPart(`An image from the tool call ${result.toolCallId}:`));
        moved.push({ type: "file", mediaType, data });
        return "[An image follows in the next message.]";
      });
      return { ...result, output: { type: "text" as const, value: lines.join("\n") } };
    });
    // Nothing may come between the results of one turn.
    const isLast = prompt[at + 1]?.role !== "tool" && moved.length > 0;
    const images: LanguageModelV3Prompt = isLast
      ? [{ role: "user", content: moved.splice(0) }]
      : [];
    return [{ ...message, content }, ...images];
  });
}
