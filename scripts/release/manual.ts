// Reads the examples out of Markdown pages. docs/development.md says how they are written.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Block {
  language: string;
  code: string;
}

export function blocksOf(page: string): Block[] {
  const fences = readFileSync(page, "utf8").matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...fences].map(([, language = "", code = ""]) => ({ language, code }));
}

/** A package's README, then its other pages. */
export function manualOf(dir: string): Block[] {
  const docs = existsSync(join(dir, "docs")) ? readdirSync(join(dir, "docs")).sort() : [];
  const pages = ["README.md", ...docs.map((name) => join("docs", name))];
  return pages.flatMap((page) => blocksOf(join(dir, page)));
}

/** The name that a block gives itself in its first line, for a later command to use. */
export const fileNameOf = (code: string): string | undefined =>
  /^(?:\/\/|#) ([\w-]+\.\w+)\n/.exec(code)?.[1];

/** The comments that end a `console.log` line, or stand right under a statement. */
export const outputShownIn = (program: string): string[] =>
  program.match(/(?<=(?:console\.log.*; |;\n)\/\/ ).*/g) ?? [];

/** Each `$` command of a `console` block, with the lines under it. */
export function commandsIn(transcript: string): { command: string; shown: string[] }[] {
  const parts = transcript.replaceAll("\\\n", "").split(/^\$ /m).slice(1);
  return parts.map((part) => {
    const [command = "", ...shown] = part.trim().split("\n");
    return { command, shown };
  });
}

/** What is shown must be printed, in that order. Spacing is free, and `…` stands for anything. */
export function assertPrinted(printed: string, shown: string[]): void {
  let rest = printed.replace(/\s/g, "");
  for (const piece of shown.join("…").replace(/\s/g, "").split("…")) {
    assert(rest.includes(piece), `The manual shows\n${shown.join("\n")}\nbut got\n${printed}`);
    rest = rest.slice(rest.indexOf(piece) + piece.length);
  }
}
