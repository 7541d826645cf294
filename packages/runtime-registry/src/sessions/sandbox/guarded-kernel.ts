import { messageOf, RuntimeRegistryError, throwIfAborted } from "../../errors.ts";
import { executeWithJupyterOutputs, toCellOutputs } from "../../kernels/cell-outputs.ts";
import type { CellOptions, JupyterCellResult, Kernel } from "../../kernels/contract.ts";
import { withSnapshots } from "../../kernels/kernel-state.ts";
import { Chunks } from "../../machine/chunks.ts";
import { withScratchDirectory } from "../../machine/scratch.ts";
import type { JupyterOutput } from "../../shapes/jupyter.ts";
import type { NotebookLanguage } from "../../shapes/schemas.ts";
import type { CellSandbox } from "./cell-sandbox.ts";
import { hintsFor } from "./hints.ts";

const sandboxes = new WeakMap<Kernel, CellSandbox>();

const note = (text: string): JupyterOutput => ({
  output_type: "stream",
  name: "stderr",
  text: `Sandbox: ${text}\n`,
});

/** The same kernel, watched during each of its methods, since any of them can run a cell's code. */
export function guarded(kernel: Kernel, sandbox: CellSandbox, language: NotebookLanguage): Kernel {
  async function execute(code: string, options: CellOptions = {}): Promise<JupyterCellResult> {
    const { result, moved } = await sandbox.watching(() =>
      executeWithJupyterOutputs(kernel, code, options),
    );
    const added = hintsFor(sandbox, code, result.jupyterOutputs).map(note);
    if (moved.length === 0) return withOutputs(result, added, language);
    const renamed = moved.map((paths) => paths.map((path) => sandbox.nameOf(path)).join(" to "));
    const evalue = `Cells may not make environments, repositories or settings that other programs run. The sandbox renamed ${renamed.slice(0, 20).join(", ")}. If the user made that meanwhile, they can rename it back.`;
    const ename = "GuardedPath";
    added.push({ output_type: "error", ename, evalue, traceback: [`${ename}: ${evalue}`] });
    const status = result.ok ? "error" : result.status;
    return withOutputs({ ...result, ok: false, status }, added, language);
  }

  const watched = new Proxy(kernel, {
    get(target, name) {
      const member: unknown = name === "execute" ? execute : Reflect.get(target, name);
      if (typeof member !== "function" || member === execute) return member;
      return async (...args: unknown[]) =>
        (await sandbox.watching(async () => member.apply(target, args))).result;
    },
  });
  sandboxes.set(watched, sandbox);
  return watched;
}

export function withOutputs(
  result: JupyterCellResult,
  added: JupyterOutput[],
  language: NotebookLanguage,
): JupyterCellResult {
  if (added.length === 0) return result;
  const jupyterOutputs = [...result.jupyterOutputs, ...added];
  return { ...result, jupyterOutputs, outputs: toCellOutputs(jupyterOutputs, language) };
}

/**
 * No mount can be added to a sandbox that is running. So if there is a new path to guard, this gives
 * a new kernel with the old one's variables, and a note for the cell. The caller stops the old one.
 */
export async function renewed(
  old: Kernel,
  start: () => Promise<Kernel>,
  signal: AbortSignal,
): Promise<{ kernel: Kernel; note: JupyterOutput } | undefined> {
  const sandbox = sandboxes.get(old);
  const [path] = (await sandbox?.unguarded()) ?? [];
  if (!sandbox || !path) return undefined;
  const cause = `${sandbox.nameOf(path)} is new, and only a new kernel can be kept from it`;
  return withScratchDirectory(async (folder) => {
    let kernel: Kernel | undefined;
    try {
      const chunks = await Chunks.open(folder);
      const saved = await withSnapshots(old).saveState(chunks, Infinity, signal);
      kernel = await start();
      const failed = await withSnapshots(kernel).loadState(saved, chunks, signal);
      const lost = [...saved.skipped, ...failed].map(({ name }) => name).join(", ");
      const kept = `This one has the variables${lost && ` except ${lost}`}, but no temporary files or background work.`;
      return { kernel, note: note(`${cause}. ${kept}`) };
    } catch (error) {
      await kernel?.stop();
      throwIfAborted(signal);
      throw new RuntimeRegistryError(
        "SANDBOX_UNAVAILABLE",
        `${cause}, but the variables could not be moved there. Restart the kernel. ${messageOf(error)}`,
      );
    }
  });
}
