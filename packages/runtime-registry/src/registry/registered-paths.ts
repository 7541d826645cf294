import { RuntimeRegistryError } from "../errors.ts";
import { assertReference } from "./catalog.ts";
import type { Context } from "./context.ts";

export async function register({ catalog }: Context, target: string): Promise<void> {
  assertReference(target);
  const path = catalog.machine.path.resolve(target);
  await catalog.edit(({ registeredPaths }) => {
    if (!registeredPaths.includes(path)) registeredPaths.push(path);
  });
}

export async function unregister({ catalog }: Context, target: string): Promise<void> {
  assertReference(target);
  const path = catalog.machine.path.resolve(target);
  await catalog.edit((settings) => {
    const paths = settings.registeredPaths;
    // The list shows a runtime's id, which may differ from the path that was registered for it.
    if (!paths.includes(path)) {
      throw new RuntimeRegistryError(
        "RUNTIME_NOT_FOUND",
        `${path} is not a registered path. Registered: ${paths.join(", ") || "none"}.`,
      );
    }
    settings.registeredPaths = paths.filter((each) => each !== path);
  });
}
