import pLimit from "p-limit";
import type { Runtime } from "../discovery/runtime.ts";
import { messageOf, RuntimeRegistryError, refusalOf } from "../errors.ts";
import {
  assertEnabled,
  assertIntact,
  assertLanguage,
  assertRunnable,
  type Catalog,
  type Standing,
} from "../grants/catalog.ts";
import type { Launcher } from "../grants/launcher.ts";
import { bindingOf, type Target, unresolved } from "../grants/target.ts";
import type { StateStore } from "../machine/store.ts";
import type {
  NotebookLanguage,
  NotebookRuntimeBindings,
  RuntimeBindingOperationResult,
} from "../shapes/schemas.ts";
import { type ConfinementOptions, rulesOf, sameRules } from "./confinement.ts";
import type { Emit } from "./events.ts";
import { KernelSlot } from "./kernel-slot.ts";
import type { KernelStarter } from "./kernel-starter.ts";
import { LanguageState } from "./language-state.ts";
import { type StoredBindings, storedBindings } from "./stored-bindings.ts";

/**
 * A session's bindings. All that reads or changes them goes through one queue, so a cell never starts
 * halfway through a switch or a disable. Nothing in that queue may wait for an environment's lease.
 */
export class SessionState {
  readonly id: string;
  readonly cwd: string;
  readonly starter: KernelStarter;
  readonly languages: Record<NotebookLanguage, LanguageState>;
  readonly #catalog: Catalog;
  readonly #launcher: Launcher;
  readonly #emit: Emit;
  readonly #stored: StoredBindings;
  readonly #inTurn = pLimit(1);
  #phase: "new" | "loaded" | "closed" = "new";
  #announced = "{}";

  constructor(
    id: string,
    cwd: string,
    catalog: Catalog,
    launcher: Launcher,
    store: StateStore,
    starter: KernelStarter,
    emit: Emit,
  ) {
    this.id = id;
    this.cwd = cwd;
    this.starter = starter;
    this.#catalog = catalog;
    this.#launcher = launcher;
    this.#emit = emit;
    this.#stored = storedBindings(store, id);
    const stateOf = (language: NotebookLanguage): LanguageState =>
      new LanguageState(language, catalog, new KernelSlot(starter, emit), {
        inTurn: this.#inTurn,
        onBindingChange: () => this.#announce(),
        onUsageChange: (runtimeId) => emit({ type: "usage", runtimeId }),
      });
    this.languages = { python: stateOf("python"), r: stateOf("r") };
  }

  /** Does nothing until the other session's pending changes are made. */
  waitFor(other: SessionState): void {
    this.#inTurn(() => other.#inTurn(() => {}));
  }

  get states(): LanguageState[] {
    return Object.values(this.languages);
  }

  get loaded(): boolean {
    return this.#phase === "loaded";
  }

  get bindings(): NotebookRuntimeBindings {
    const { python, r } = this.languages;
    return {
      ...(python.binding && { python: python.binding }),
      ...(r.binding && { r: r.binding }),
    };
  }

  refresh(): Promise<NotebookRuntimeBindings> {
    return this.#inTurn(async () => {
      await this.#load();
      for (const state of this.states) await state.target();
      return this.bindings;
    });
  }

  /** Calls `use` before any other change can happen. */
  withTarget<T>(language: NotebookLanguage, use: (target: Target) => T): Promise<T> {
    return this.#inTurn(async () => use(await this.#target(language)));
  }

  withTargets(use: (targets: Record<NotebookLanguage, Target>) => Promise<void>): Promise<void> {
    return this.#inTurn(async () =>
      use({ python: await this.#target("python"), r: await this.#target("r") }),
    );
  }

  /** May answer from memory, and so be stale: confirm it before anything runs. */
  expectedTarget(language: NotebookLanguage): Promise<Target> {
    return this.#inTurn(() => this.languages[language]?.warmTarget ?? this.#target(language));
  }

  rebind(
    how: "bind" | "switch",
    language: NotebookLanguage,
    reference: string,
  ): Promise<RuntimeBindingOperationResult> {
    return this.#inTurn(async () => {
      let bindingChanged = false;
      try {
        await this.#load();
        assertLanguage(language);
        const state = this.languages[language];
        const standing = await this.#validate(how, language, reference);
        const { runtime } = standing;
        const version = await this.#launcher.verify(runtime);
        if (how === "switch" || state.runtimeId !== runtime.envId) await state.slot.stop();

        const binding = bindingOf({ ...runtime, version });
        state.adopt(binding, standing);
        bindingChanged = true;
        await this.#stored.edit(({ bindings }) => {
          bindings[language] = binding;
        });
        return { ok: true, bound: { ...binding, status: "active" }, bindings: this.bindings };
      } catch (error) {
        const { receipt } = await this.#target(language);
        return { ...refusalOf(error), bindingChanged, bindings: this.bindings, target: receipt };
      }
    });
  }

  revoke({ language, envId }: Runtime, deadlineMs?: number): Promise<{ drained?: Promise<void> }> {
    const state = this.languages[language];
    const isAffected = (): boolean => this.loaded && state.runtimeId === envId;
    return this.#inTurn(() => (isAffected() ? state.revoke(deadlineMs) : {}));
  }

  stopKernels(which: (state: LanguageState) => boolean): Promise<void> {
    return this.#inTurn(() => this.#stop(which));
  }

  confine(options: ConfinementOptions): Promise<void> {
    return this.#inTurn(async () => {
      await this.#load();
      const rules = rulesOf(options, this.starter.rules);
      await this.starter.plan(rules);
      if (sameRules(rules, this.starter.rules)) return;
      await this.#stop(() => true);
      this.starter.rules = rules;
    });
  }

  close(forget: boolean): Promise<void> {
    return this.#inTurn(async () => {
      this.#phase = "closed";
      await this.#stop(() => true);
      this.#announceUsage();
      if (forget) await Promise.all([this.#stored.delete(), this.starter.folders.forget()]);
    });
  }

  async #stop(which: (state: LanguageState) => boolean): Promise<void> {
    await Promise.all(this.states.filter(which).map(({ slot }) => slot.stop()));
  }

  async #validate(
    how: "bind" | "switch",
    language: NotebookLanguage,
    reference: string,
  ): Promise<Standing> {
    const state = this.languages[language];
    const runtime = await this.#catalog.resolve(reference, language, this.cwd);
    const same = state.runtimeId === runtime.envId;
    if (how === "bind" && state.binding && !same) {
      throw new RuntimeRegistryError(
        "RUNTIME_ALREADY_BOUND",
        `The session is bound to ${state.binding.label}. Use switch to change that; the kernel's variables will be lost.`,
      );
    }
    const standing = await this.#catalog.standingOf(runtime);
    if (!standing.marker) assertRunnable(runtime);
    assertEnabled(standing);
    assertIntact(standing);
    if (same && state.revoking) {
      throw new RuntimeRegistryError(
        "RUNTIME_BINDING_UNAVAILABLE",
        `${runtime.label} is still finishing a cell after being disabled. Bind it when that has ended.`,
      );
    }
    return standing;
  }

  async #target(language: NotebookLanguage): Promise<Target> {
    try {
      await this.#load();
      assertLanguage(language);
      return await this.languages[language].target();
    } catch (refusal) {
      return { receipt: unresolved(language), refusal };
    }
  }

  async #load(): Promise<void> {
    if (this.#phase === "loaded") return;
    const unavailable = (reason: string, cause?: unknown): RuntimeRegistryError =>
      new RuntimeRegistryError(
        "RUNTIME_SESSION_UNAVAILABLE",
        `The session ${JSON.stringify(this.id)} ${reason}`,
        { cause },
      );
    if (this.#phase === "closed") throw unavailable("is closed.");
    const { bindings } = await this.#stored.read().catch((cause) => {
      throw unavailable(`cannot be loaded. ${messageOf(cause)}`, cause);
    });
    for (const state of this.states) {
      const binding = bindings[state.language];
      if (binding)
        state.adopt(binding, await this.#catalog.assess(state.language, binding.runtimeId));
    }
    this.#phase = "loaded";
    this.#announce();
    this.#announceUsage();
  }

  #announce(): void {
    const { bindings } = this;
    const text = JSON.stringify(bindings);
    if (!this.loaded || text === this.#announced) return;
    this.#announced = text;
    this.#emit({ type: "bindings", sessionId: this.id, bindings });
  }

  #announceUsage(): void {
    for (const { runtimeId } of this.states) this.#emit({ type: "usage", runtimeId });
  }
}
