import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { withScratchDirectory } from "./scratch.ts";

/** Uses `reg export`, as `reg query` prints in the console's code page and mangles accents. */
export function exportRegistryKey(key: string): Promise<string> {
  const reg = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "reg.exe");
  return withScratchDirectory(async (directory) => {
    const file = join(directory, "key.reg");
    try {
      await promisify(execFile)(reg, ["export", key, file], { windowsHide: true, timeout: 5000 });
    } catch (error) {
      const keyIsAbsent = (error as { code?: unknown }).code === 1;
      if (keyIsAbsent) return "";
      throw error;
    }
    return new TextDecoder("utf-16le").decode(await readFile(file));
  });
}

/** Each key of an export with its string values. The default value is named `@`. */
export function parseRegistryExport(text: string): { key: string; values: Map<string, string> }[] {
  return text
    .split(/^\[/m)
    .slice(1)
    .map((section) => ({
      key: section.slice(0, section.search(/\]\s*$/m)),
      values: new Map(
        [...section.matchAll(/^"?([^"=\r\n]+)"?="(.*)"/gm)].map(([, name = "", value = ""]) => [
          name,
          value.replace(/\\(.)/g, "$1"),
        ]),
      ),
    }));
}
