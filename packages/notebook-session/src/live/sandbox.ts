import { enterSandbox } from "@benchwork/runtime-registry/tools";
import { NotebookError, orThrow } from "../errors.ts";
import type { Live } from "./parts.ts";

/** Whether an agent's code must move the session into the sandbox. Throws if it must and cannot. */
export async function needsSandbox(live: Live): Promise<boolean> {
  if (live.sandbox === false || live.kernels.runtimes.confinement.sandbox) return false;
  const obstacle = await live.sandboxObstacle();
  if (obstacle && !live.record.settings.trustsAgents)
    throw new NotebookError("SANDBOX_UNAVAILABLE", obstacle);
  return !obstacle;
}

/** Moves the session into the sandbox with all of its variables, or refuses. */
export async function confineAgent(live: Live): Promise<void> {
  if (!(await needsSandbox(live))) return;
  await enterSandbox(live.kernels.runtimes, live.sandbox || true);
  await live.record.report({ type: "settings", settings: { isSandboxed: true } });
}

/** Ends the kernels, since their variables do not follow. */
export async function setSandbox(live: Live, isSandboxed: boolean): Promise<void> {
  const { kernels, record } = live;
  if (kernels.runtimes.confinement.sandbox === isSandboxed) return;
  orThrow(await kernels.runtimes.confine({ sandbox: isSandboxed && (live.sandbox || true) }));
  await kernels.restart("sandbox");
  await record.report({ type: "settings", settings: { isSandboxed } });
}
