import { defineConfig } from "vitest/config";
import { SkipReporter } from "./scripts/skip-reporter.ts";
import projects from "./vitest.workspace.ts";

// vitest 4 no longer reads vitest.workspace.ts by itself.
export default defineConfig({
  test: { projects, reporters: [new SkipReporter(), "default"], maxWorkers: "100%" },
});
