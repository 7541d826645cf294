import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/cli.ts"],
  format: "esm",
  target: "node20",
  // Node loads these as hundreds of small files, for longer than the rest of the start takes.
  noExternal: [/^(kysely|hono|@hono\/)/],
  clean: true,
  silent: true,
});
