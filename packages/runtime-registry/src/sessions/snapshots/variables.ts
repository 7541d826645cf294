import { randomUUID } from "node:crypto";
import { LANGUAGE_NAMES, type Runtime, scopeOf } from "../../discovery/runtime.ts";
import type { Environments } from "../../environments/environments.ts";
import { RuntimeRegistryError, throwIfAborted } from "../../errors.ts";
import { assertIntact, assertRunnable, LANGUAGES } from "../../grants/catalog.ts";
import { standingOf } from "../../grants/target.ts";
import { allFinished, type Skipped, withSnapshots } from "../../kernels/kernel-state.ts";
import { type Chunks, tooLarge } from "../../machine/chunks.ts";
import { confinementOf } from "../../shapes/confinement.ts";
import type { NotebookLanguage } from "../../shapes/schemas.ts";
import type { Loaded } from "../kernel-slot.ts";
import type { SessionState } from "../session-state.ts";
import type { SavedKernel } from "./shelf.ts";

export type SavedKernels = Partial<Record<NotebookLanguage, SavedKernel>>;

/** Saves a session's kernels, and replaces them with new ones that have loaded a snapshot. */
export class SessionVariables {
  readonly #state: SessionState;
  readonly #environments: Environments;

  constructor(state: SessionState, environments: Environments) {
    this.#state = state;
    this.#environments = environments;
  }

  async save(chunks: Chunks, maxBytes: number, signal: AbortSignal): Promise<SavedKernels> {
    const kernels: SavedKernels = {};
    let room = maxBytes;
    for (const { language, slot } of this.#state.states) {
      const earlier = slot.unchanged?.saved;
      const isWhole = earlier?.parts.flat().every((hash) => chunks.names.has(hash));
      const saved =
        earlier && isWhole
          ? { ...earlier, skipped: slot.unchanged?.lacking ? [] : earlier.skipped }
          : await this.#saveKernel(language, chunks, room, signal);
      if (saved) kernels[language] = saved;
      room -= saved?.bytes ?? 0;
      if (room < 0) throw tooLarge(`the variables take ${maxBytes - room} bytes`);
    }
    return kernels;
  }

  async #saveKernel(
    language: NotebookLanguage,
    chunks: Chunks,
    maxBytes: number,
    signal: AbortSignal,
  ): Promise<SavedKernel | undefined> {
    const { slot } = this.#state.languages[language];
    const runtime = slot.runtime;
    if (!runtime) return undefined;
    if (runtime.kind === "remote") {
      throw new RuntimeRegistryError(
        "SNAPSHOT_UNSUPPORTED",
        `The variables of ${runtime.label} are on a server, and cannot be saved. To go back, restart the kernel and run the cells again.`,
      );
    }
    const packages = await this.#packagesOf(runtime, signal);
    // The promise is wrapped in an object, so that `withTarget` does not hold its lock while it saves.
    const { saving } = await this.#state.withTarget(language, () => ({
      saving: slot.save(signal, async (kernel, interruption) => ({
        ...(await withSnapshots(kernel).saveState(chunks, maxBytes, interruption)),
        ...confinementOf(this.#state.starter.rules),
        stamp: randomUUID(),
        runtimeId: runtime.envId,
        version: runtime.version,
        packages,
      })),
    }));
    return saving;
  }

  /** Refuses what may not be loaded. Gives the runtimes of the languages that need a new kernel. */
  async check(kernels: SavedKernels, trust: boolean, signal: AbortSignal): Promise<Runtime[]> {
    const runtimes: Runtime[] = [];
    for (const { language, slot } of this.#state.states) {
      const saved = kernels[language];
      if (!saved || slot.unchanged?.saved.stamp === saved.stamp) continue;
      const standing = await this.#state.withTarget(language, standingOf);
      assertIntact(standing);
      const { runtime } = standing;
      assertRunnable(runtime);
      const refuse = (difference: string): never => {
        const message = `The snapshot's ${LANGUAGE_NAMES[language]} variables do not fit ${runtime.label}: ${difference}.`;
        throw new RuntimeRegistryError("SNAPSHOT_INCOMPATIBLE", message);
      };
      if (saved.runtimeId !== runtime.envId) refuse(`they were made by ${saved.runtimeId}`);
      if (saved.version !== runtime.version) refuse(`they were made by version ${saved.version}`);
      const packages = await this.#packagesOf(runtime, signal);
      for (const [name, version] of Object.entries(saved.packages))
        if (packages[name] !== version)
          refuse(`${name} was ${version}, and is ${packages[name] ?? "gone"}`);

      const now = confinementOf(this.#state.starter.rules);
      if (!trust && saved.sandbox && (!now.sandbox || (now.network && !saved.network))) {
        throw new RuntimeRegistryError(
          "SNAPSHOT_UNTRUSTED",
          "Loading a snapshot runs code, and this one was made under a tighter sandbox than the session has now. The user must turn that on again, or choose to trust the snapshot.",
        );
      }
      runtimes.push(runtime);
    }
    return runtimes;
  }

  /** Either every language is replaced, or none is. Gives what each now lacks. */
  async load(
    kernels: SavedKernels,
    runtimes: Runtime[],
    rules: SessionState["starter"]["rules"],
    chunks: Chunks,
    signal: AbortSignal,
  ): Promise<(Skipped[number] & { language: NotebookLanguage })[]> {
    const state = this.#state;
    const assertSameRules = (): void => {
      if (state.starter.rules !== rules) throw changed();
    };
    const started: Loaded[] = [];
    try {
      for (const runtime of runtimes) {
        const saved = kernels[runtime.language] as SavedKernel;
        const unchecked = runtime.language === "python" ? saved.parts.flat() : [];
        // Done while the kernel starts and imports. Damage is reported first, as it explains the rest.
        const checking = chunks.verify(unchecked, signal);
        const loading = this.#environments.use(scopeOf(runtime), signal, async (blocker) => {
          if (blocker) throw blocker;
          assertSameRules();
          const kernel = await state.starter.start(runtime, signal);
          const loaded: Loaded = { runtime, kernel, saved, lacking: [] };
          started.push(loaded);
          loaded.lacking = [
            ...saved.skipped,
            ...(await withSnapshots(kernel).loadState(saved, chunks, signal)),
          ];
        });
        await allFinished([checking, loading]);
      }
      await state.withTargets(async (targets) => {
        throwIfAborted(signal);
        assertSameRules();
        for (const { runtime } of started)
          if (standingOf(targets[runtime.language]).runtime.envId !== runtime.envId)
            throw changed();
        for (const { language, slot } of state.states) {
          const loaded = started.find(({ runtime }) => runtime.language === language);
          if (loaded || !kernels[language]) await slot.replace(loaded);
        }
      });
    } catch (error) {
      await Promise.all(started.map(({ kernel }) => kernel.stop()));
      throw error;
    }
    return LANGUAGES.flatMap((language) =>
      (state.languages[language].slot.unchanged?.lacking ?? []).map((each) => ({
        language,
        ...each,
      })),
    );
  }

  async #packagesOf({ envId }: Runtime, signal: AbortSignal): Promise<Record<string, string>> {
    const packages = await this.#environments.packages(envId, { signal });
    return Object.fromEntries(packages.map(({ name, version }) => [name, version]));
  }
}

function changed(): RuntimeRegistryError {
  return new RuntimeRegistryError(
    "RUNTIME_TARGET_CHANGED",
    "The session's runtime or sandbox changed during the restore. Send it again.",
  );
}
