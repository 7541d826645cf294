import type { Options } from "tsup";

/** Declarations take most of a build's time, and the demo and the tests run without them. */
const wantsTypes = process.env.BENCHWORK_NO_TYPES !== "1";

// tsup sets `baseUrl`, which TypeScript 6 deprecates. Checking is the job of `pnpm typecheck`.
const compilerOptions = { ignoreDeprecations: "6.0", noCheck: true };

/** The build every package shares: each entry as ESM, CJS and types. */
export function packageBuild(entry: Record<string, string>, overrides: Options = {}): Options {
  const { cli: _bin, ...typedEntries } = entry;
  return {
    entry,
    format: ["esm", "cjs"],
    target: "node20",
    // Subpaths share chunks, so there is one error class whichever entry threw it.
    splitting: true,
    clean: true,
    removeNodeProtocol: false,
    dts: wantsTypes && { entry: typedEntries, compilerOptions },
    ...overrides,
  };
}
