import type { TestProjectInlineConfiguration } from "vitest/config";

const folders = [
  "packages/notebook-export",
  "packages/atif-export",
  "packages/runtime-registry",
  "packages/readonly-child",
  "packages/syllable-walker",
  "apps/demo",
];

export default folders.map(
  (root): TestProjectInlineConfiguration => ({
    test: {
      name: root.slice(root.indexOf("/") + 1),
      root,
      include: ["src/**/*.test.ts"],
      // Many tests start real interpreters, installers and servers on a busy machine.
      testTimeout: 120_000,
      hookTimeout: 120_000,
    },
  }),
);
