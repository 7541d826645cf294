// What must hold before an agent's first cell.
import { sep } from "node:path";
import { LANGUAGE_NAMES } from "../../discovery/runtime.ts";
import { RuntimeRegistryError } from "../../errors.ts";
import type { SandboxOptions } from "../../sessions/confinement.ts";
import type { Session } from "../../sessions/session.ts";
import type { NotebookLanguage, NotebookRuntimeListing } from "../../shapes/schemas.ts";

/** The only rule for a language that has no runtime yet. It never guesses between equals. */
export async function defaultRuntime(
  session: Session,
  language: NotebookLanguage,
): Promise<NotebookRuntimeListing | undefined> {
  const usable = (await session.list()).filter(
    (each) => each.language === language && each.runnable,
  );
  const preferences: ((runtime: NotebookRuntimeListing) => boolean)[] = [
    ({ runtimeId }) => runtimeId.startsWith(session.cwd + sep),
    ({ source }) => source === "external",
    () => true,
  ];
  const [only, ...others] =
    preferences.map((test) => usable.filter(test)).find((some) => some[0]) ?? [];
  if (others.length === 0) return only;
  const ids = usable.map(({ runtimeId }) => runtimeId).join(", ");
  const message = `Several ${LANGUAGE_NAMES[language]} runtimes are enabled, and none is in use. Choose one of ${ids}.`;
  throw new RuntimeRegistryError("RUNTIME_NOT_CHOSEN", message);
}

export async function bindDefault(session: Session, language: NotebookLanguage): Promise<void> {
  if ((await session.bindings())[language]) return;
  const chosen = await defaultRuntime(session, language);
  if (!chosen) return;
  const bound = await session.bind(language, chosen.runtimeId);
  if (!bound.ok) throw new RuntimeRegistryError(bound.code, bound.error);
}

/** Moves a session into the sandbox with all of its variables, or throws and leaves it as it was. */
export async function enterSandbox(
  session: Session,
  sandbox: true | SandboxOptions,
): Promise<void> {
  if (session.confinement.sandbox) return;
  const stuck = (cause: string): RuntimeRegistryError =>
    new RuntimeRegistryError(
      "SANDBOX_LOSES_STATE",
      `The session's variables cannot move into the sandbox: ${cause}`,
    );
  const listed = (skipped: { name: string; reason: string }[]): string =>
    `${skipped.map(({ name, reason }) => `${name} (${reason})`).join(", ")}.`;
  const saved = await session.snapshot({ files: false });
  if (!saved.ok) throw stuck(saved.error);
  const spent = [saved.id];
  try {
    if (saved.skipped.length > 0) throw stuck(listed(saved.skipped));
    const confined = await session.confine({ sandbox });
    if (!confined.ok) throw new RuntimeRegistryError(confined.code, confined.error);
    if (Object.keys(saved.variables ?? {}).length === 0) return;
    const inside = await session.restore(saved.id);
    if (inside.ok) spent.push(inside.previous.id);
    if (inside.ok && inside.skipped.length === 0) return;

    await session.confine({ sandbox: false });
    const outside = await session.restore(saved.id);
    const isBack = outside.ok && outside.skipped.length === 0;
    if (outside.ok) spent.push(outside.previous.id);
    if (!isBack) spent.shift();
    const loss = isBack
      ? ""
      : ` Nor did all of them load again outside it. The snapshot ${saved.id} has them.`;
    throw stuck((inside.ok ? listed(inside.skipped) : inside.error) + loss);
  } finally {
    await session.deleteSnapshots(spent);
  }
}
