import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

export default async ({ load, bin }) => {
  const { openRegistry } = await load();
  const { startKernel } = await load("kernel");
  const { runtimeTargetReceiptSchema } = await load("shapes");
  execFileSync("python3", ["-m", "venv", "--clear", "--without-pip", ".venv"]);

  const registry = await openRegistry({ root: "smoke-runtimes", startKernel });
  try {
    const found = await registry.list({ workspace: "." });
    const { envId } = found.find(
      ({ prefix }) => prefix?.endsWith(".venv") && prefix.startsWith(process.cwd()),
    );
    const session = registry.session(`smoke ${Date.now()}`);
    assert.equal((await session.bind("python", envId)).code, "RUNTIME_NOT_ENABLED");

    await registry.enable(envId);
    await session.bind("python", envId);
    await session.run("python", "answer = 6 * 7");
    const { outputs, target } = await session.run("python", "answer");
    assert.deepEqual(outputs, [{ type: "result", text: "42" }]);
    assert.equal(runtimeTargetReceiptSchema.parse(target).runtimeId, envId);

    await bin(["disable", envId, "--root", "smoke-runtimes"]);
    assert.equal((await session.run("python", "answer")).code, "RUNTIME_BINDING_UNAVAILABLE");
  } finally {
    await registry.close();
  }
};
