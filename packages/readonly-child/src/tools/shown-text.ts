// Where the child is shown something other than a file's stored lines.
import { MASK, type Masker } from "@benchwork/defaults/mask";
import { chunksOf, hasOnlyCr } from "./lines.ts";
import type { Located } from "./root.ts";
import type { ToolContext } from "./tool.ts";

/** A larger file is masked line by line as it is shown, which misses a key that spans lines. */
const MAX_WHOLE_BYTES = 16 * 2 ** 20;
const KEY_BLOCK =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?:(?!-----END)[\s\S]){0,20000}(?:-----END.{0,60})?/g;

const breaksIn = (text: string): number => text.split("\n").length - 1;

/** Masks credentials, and leaves every line its number. */
export function maskLines(text: string, masker: Masker | undefined): string {
  if (!masker) return text;
  const withoutKeys = text.replace(KEY_BLOCK, (block) => {
    const masked = masker.text(block);
    return masked.replace(MASK, MASK + "\n".repeat(breaksIn(block) - breaksIn(masked)));
  });
  return masker.text(withoutKeys);
}

/**
 * The whole text of a file that holds a credential or ends its lines with CR alone; otherwise
 * nothing. A line taken from the middle of a private key cannot be told from other data.
 */
export async function revisedText(
  file: Located,
  { root, masker, signal }: ToolContext,
): Promise<Buffer | undefined> {
  const { handle, stats } = await root.open(file, "file");
  try {
    if (stats.size > MAX_WHOLE_BYTES) return undefined;
    // As Latin-1, bytes that are not UTF-8 come back as they were.
    let text = "";
    for await (const chunk of chunksOf(handle, signal)) text += chunk.toString("latin1");
    const masked = maskLines(text, masker);
    const isRevised = masked !== text || (await hasOnlyCr(handle));
    return isRevised ? Buffer.from(masked, "latin1") : undefined;
  } finally {
    await handle.close();
  }
}
