import { join } from "node:path";
import type { TestContext } from "vitest";
import { condaChannel, condaPython, pythonModule, wheel } from "./repositories.ts";
import { NEEDS_PIP, NO_MICROMAMBA, NO_PIP, scratch, setup } from "./setup.ts";

/** A registry on a local conda channel. The package `slow` hangs mid-link while `hold` exists. */
export async function managedSetup({ skip }: TestContext, options = {}, copy?: string) {
  skip(NO_MICROMAMBA, "needs micromamba on PATH");
  skip(NO_PIP, NEEDS_PIP);
  const dir = scratch("rr-");
  const [hold, linking] = [join(dir, "hold"), join(dir, "linking")];
  const channel = condaChannel(join(dir, "channel"), [
    { ...condaPython(undefined, copy), depends: ["core"] },
    condaPython("3.0.0"),
    { name: "core" },
    ...["pip", "ipython", "matplotlib-base", "nomkl"].map((name) => ({ name })),
    {
      name: "tiny",
      files: { ...pythonModule("tiny"), "etc/conda/activate.d/tiny.sh": "export TINY=activated" },
    },
    { name: "needs-tiny", depends: ["tiny"] },
    // As on conda-forge, these names belong to libraries that Python cannot import.
    ...["xxhash", "clib"].map((name) => ({ name })),
    { name: "python-xxhash", depends: ["xxhash"], files: pythonModule("xxhash") },
    {
      name: "slow",
      files: pythonModule("slow"),
      postLink: `echo $$ > "${linking}"; while [ -e "${hold}" ]; do sleep 0.05; done`,
    },
    {
      name: "roamer",
      postLink: `touch "${dir}/roamed" "${dir}"/root/micromamba/roamed "$PREFIX/linked"
ln -s "${dir}/victim" "$PREFIX/.runtime-ready.json"; true`,
    },
    { name: "vandal", postLink: 'cd "$PREFIX/conda-meta"; mv python-3*.json python-3.99.0-0.json' },
  ]);
  const sources = {
    condaChannels: [channel],
    defaultPackages: { python: ["python"] },
    pipIndexUrl: false as const,
    pipFindLinks: [wheel(wheel(join(dir, "wheels"), "only_pip", "1.0"), "clib", "2.0")],
    ...options,
  };
  return { ...(await setup(sources, dir)), sources, hold, linking };
}
