import { fileURLToPath } from "node:url";
import type { NotebookLanguage } from "./shapes/schemas.ts";

/** The interpreter arguments that run one of the scripts in `drivers/`. */
export function driverArguments(
  language: NotebookLanguage,
  script: "kernel" | "probe" | "packages",
  parameters: string[] = [],
): string[] {
  const file = `../drivers/${script}.${language === "r" ? "R" : "py"}`;
  const path = fileURLToPath(new URL(file, import.meta.url));
  return language === "r"
    ? ["--no-echo", "--no-save", "--no-restore", `--file=${path}`, "--args", ...parameters]
    : ["-u", path, ...parameters];
}
