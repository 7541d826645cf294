import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { type ImportLogOptions, importLog } from "../import/index.ts";
import { expectStrictlyValid } from "./records.ts";

export const fixture = (name: string) =>
  fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));

export async function imported(lines: readonly unknown[], options?: ImportLogOptions) {
  const text = lines
    .map((line) => (typeof line === "string" ? line : JSON.stringify(line)))
    .join("\n");
  const { trajectory, warnings, format } = await importLog(text, options);
  return { ...trajectory, text: expectStrictlyValid(trajectory), warnings, format };
}

export const shuffled = <T>(items: T[]) => fc.shuffledSubarray(items, { minLength: items.length });
