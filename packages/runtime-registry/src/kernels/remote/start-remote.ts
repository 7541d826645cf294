import { userInfo } from "node:os";
import { after, onAbort } from "../../callbacks.ts";
import type { JupyterServer } from "../../discovery/remote/jupyter-server.ts";
import { attempt, messageOf, RuntimeRegistryError, throwIfAborted } from "../../errors.ts";
import type { NotebookLanguage } from "../../shapes/schemas.ts";
import type { JupyterOutputKernel } from "../contract.ts";
import type { KernelLimits } from "../limits.ts";
import { KernelLink, kernelModelSchema } from "./kernel-link.ts";
import { RemoteKernel } from "./remote-kernel.ts";
import { KernelFiles, type Sync } from "./sync/kernel-files.ts";
import { askFolder } from "./sync/questions.ts";

/** How long after giving up we still wait for a kernel's id, in order to delete it. */
const LATE_MS = 120_000;

export interface RemoteLaunch {
  server: JupyterServer;
  kernelspec: string;
  language: NotebookLanguage;
  /** Absent if the user has turned the copying of files off. */
  sync?: Sync;
  signal?: AbortSignal;
}

export async function startRemoteKernel(
  { server, kernelspec, language, sync, signal }: RemoteLaunch,
  limits: KernelLimits,
): Promise<JupyterOutputKernel> {
  const { startTimeoutMs } = limits;
  const fail = (cause: unknown): never => {
    throwIfAborted(signal);
    const message = `No ${kernelspec} kernel was started. ${messageOf(cause)}`;
    throw new RuntimeRegistryError("KERNEL_UNAVAILABLE", message);
  };
  throwIfAborted(signal);
  const shared = (await sync?.mirror.open(server, signal).catch(fail)) ? sync : undefined;
  const body = { name: kernelspec, path: shared?.mirror.path, env: gatewayEnv(startTimeoutMs) };
  const link = await requestKernel(server, body, startTimeoutMs).catch(fail);

  const cancelTimeout = after(startTimeoutMs, () =>
    link.end(`was not ready within ${startTimeoutMs} ms`),
  );
  const stopListening = onAbort(signal, () => link.end("is no longer wanted"));
  const refusal = await link.connect(Math.max(startTimeoutMs - 1000, 0));
  const isReady = refusal === undefined && (await link.settle());
  const folder = isReady && shared ? await askFolder(link, language) : "";
  const files = sync && new KernelFiles(link, language, server, shared, folder);
  cancelTimeout();
  stopListening();
  if (isReady && link.isOpen) return new RemoteKernel(link, language, limits, files);
  link.end(`could not be reached: ${refusal ?? "the connection dropped"}`);
  await link.ended;
  return fail(`The kernel on ${server.address} ${link.ending}.`);
}

/** The request is never cancelled, since only its answer has the id by which to delete the kernel. */
function requestKernel(server: JupyterServer, body: object, withinMs: number): Promise<KernelLink> {
  return new Promise((resolve, reject) => {
    let isLate = false;
    const cancel = after(withinMs, () => {
      isLate = true;
      reject(new Error(`${server.address} gave no answer within ${withinMs} ms.`));
    });
    server
      .request("POST", "kernels", kernelModelSchema, { body, timeoutMs: withinMs + LATE_MS })
      .then(({ id }) => new KernelLink(server, id))
      .then((link) => (isLate ? link.end("came too late") : resolve(link)), reject)
      .finally(cancel);
  });
}

/** Enterprise Gateway runs the kernel as this user, and gives up after this many seconds. */
function gatewayEnv(startTimeoutMs: number): Record<string, string | undefined> {
  return {
    // A container may run under an id that has no name.
    KERNEL_USERNAME: process.env.KERNEL_USERNAME || attempt(() => userInfo().username),
    KERNEL_LAUNCH_TIMEOUT: `${Math.min(Math.ceil(startTimeoutMs / 1000), 86_400)}`,
  };
}
