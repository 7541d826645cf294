import type { TestProjectInlineConfiguration } from "vitest/config";

const folders = [
  "packages/defaults",
  "packages/notebook-export",
  "packages/atif-export",
  "packages/runtime-registry",
  "packages/notebook-session",
  "packages/readonly-child",
  "packages/syllable-walker",
  "apps/demo",
];

// Node parses extra certificates at each start, for up to 0.2 s. Only these opt-in suites go online.
const ONLINE = ["READONLY_CHILD_LIVE_MODEL", "BENCHWORK_AGENTS", "BENCHWORK_CONDA_FORGE"];
const env = ONLINE.some((name) => process.env[name]) ? {} : { NODE_EXTRA_CA_CERTS: "" };

export default folders.map(
  (root): TestProjectInlineConfiguration => ({
    test: {
      name: root.slice(root.indexOf("/") + 1),
      root,
      include: ["src/**/*.test.ts"],
      // Many tests start real interpreters, installers and servers on a busy machine.
      testTimeout: 120_000,
      hookTimeout: 120_000,
      env,
      // Loading the code anew for each file is a fifth of the run. Only a mocked module needs it.
      isolate: root === "packages/readonly-child",
      restoreMocks: true,
    },
  }),
);
