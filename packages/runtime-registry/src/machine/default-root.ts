import { join } from "node:path";
import { dataDirectory, describeMachine, xdgData } from "./machine.ts";

/** The root that the command uses unless it is given another. */
export function defaultRoot(): string {
  const machine = describeMachine();
  // On macOS too: "Application Support" has a space, which conda's R cannot live with.
  const data = (machine.windows ? dataDirectory : xdgData)(machine);
  return machine.env.RUNTIME_REGISTRY_ROOT || join(data, "runtime-registry");
}
