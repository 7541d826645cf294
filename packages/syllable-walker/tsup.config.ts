import { copyFile, writeFile } from "node:fs/promises";
import { packageBuild } from "../../tsup.base.ts";

const ENGLISH = /^hyphen\/(en-\w+)\/index\.js$/;

/** One compact file for each kind of English serves both formats, at a quarter of the bundled size. */
async function writeEnglishPatterns(): Promise<void> {
  for (const language of ["en-us", "en-gb"]) {
    const { patterns } = (await import(`hyphen/${language}/index.js`)).default;
    await writeFile(`dist/${language}.cjs`, `exports.patterns = ${JSON.stringify(patterns)};\n`);
  }
  await copyFile("node_modules/hyphen/LICENSE", "dist/hyphen.LICENSE");
}

export default packageBuild(
  {
    index: "src/index.ts",
    hyphenation: "src/hyphenation.ts",
    node: "src/node.ts",
    workbench: "src/workbench.ts",
    cli: "src/cli.ts",
  },
  {
    // Drops imports of chunks that an entry does not use, which users' bundlers would warn about.
    treeshake: { moduleSideEffects: false },
    noExternal: [/^hyphen$/, ENGLISH],
    esbuildPlugins: [
      {
        name: "english-patterns",
        setup: (build) =>
          build.onResolve({ filter: ENGLISH }, ({ path }) => ({
            path: path.replace(ENGLISH, "./$1.cjs"),
            external: true,
          })),
      },
    ],
    onSuccess: writeEnglishPatterns,
  },
);
