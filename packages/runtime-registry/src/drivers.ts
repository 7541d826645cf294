import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { NotebookLanguage } from "./shapes/schemas.ts";

export const DRIVERS_FOLDER = fileURLToPath(new URL("../drivers", import.meta.url));

/** The interpreter arguments that run one of the scripts in `drivers/`. */
export function driverArguments(
  language: NotebookLanguage,
  script: "kernel" | "probe" | "packages" | "repositories",
  parameters: string[] = [],
): string[] {
  const path = join(DRIVERS_FOLDER, `${script}.${language === "r" ? "R" : "py"}`);
  return language === "r"
    ? ["--no-echo", "--no-save", "--no-restore", `--file=${path}`, "--args", ...parameters]
    : [script === "probe" ? "-S" : "-u", path, ...parameters];
}
