import { after } from "../callbacks.ts";
import { LANGUAGE_NAMES, scopeOf } from "../discovery/runtime.ts";
import { RuntimeRegistryError } from "../errors.ts";
import type { Catalog, Standing } from "../grants/catalog.ts";
import { receiptOf, type Target, unresolved } from "../grants/target.ts";
import type {
  NotebookLanguage,
  NotebookRuntimeBinding,
  RuntimeBindingUnavailableReason,
} from "../shapes/schemas.ts";
import type { KernelSlot } from "./kernel-slot.ts";

const DRAIN_DEADLINE_MS = 120_000;

export interface SessionHooks {
  /** Runs after the session's earlier changes and before its later ones. */
  inTurn(action: () => Promise<void>): Promise<void>;
  onBindingChange(): void;
  onUsageChange(runtimeId: string): void;
}

/** One language of one session: its binding, that binding's status, and its kernel. */
export class LanguageState {
  readonly slot: KernelSlot;
  readonly language: NotebookLanguage;
  readonly #catalog: Catalog;
  readonly #session: SessionHooks;
  #binding: NotebookRuntimeBinding | undefined;
  #scope: string | undefined;
  #lastTarget: Target | undefined;
  #unavailable: RuntimeBindingUnavailableReason | undefined;
  /** The cell that a revocation is waiting for. */
  #draining: Promise<void> | undefined;

  constructor(
    language: NotebookLanguage,
    catalog: Catalog,
    slot: KernelSlot,
    session: SessionHooks,
  ) {
    this.#catalog = catalog;
    this.language = language;
    this.#session = session;
    this.slot = slot;
  }

  get runtimeId(): string {
    return this.#binding?.runtimeId ?? this.#catalog.defaultId(this.language);
  }

  get revoking(): boolean {
    return this.#draining !== undefined;
  }

  get binding(): NotebookRuntimeBinding | undefined {
    if (!this.#binding) return undefined;
    if (this.#draining) return { ...this.#binding, status: "revoking" };
    if (this.#unavailable)
      return { ...this.#binding, status: "unavailable", reason: this.#unavailable };
    return { ...this.#binding, status: "active" };
  }

  /** The binding's last good target, while its kernel is waiting for a cell. */
  get warmTarget(): Target | undefined {
    return this.slot.usage === "idle" ? this.#lastTarget : undefined;
  }

  uses(scope: string): boolean {
    const bound = this.#scope === scope && this.binding?.status !== "unavailable";
    return bound || this.slot.isOn(scope);
  }

  adopt(
    { status: _status, reason: _reason, ...binding }: NotebookRuntimeBinding,
    standing: Standing,
  ): void {
    const previous = this.runtimeId;
    this.#binding = binding;
    this.#lastTarget = undefined;
    this.#scope = scopeOf(standing.runtime);
    this.#draining = undefined;
    this.#unavailable = causeOf(standing);
    this.#session.onBindingChange();
    for (const runtimeId of new Set([previous, binding.runtimeId]))
      this.#session.onUsageChange(runtimeId);
  }

  /** Looks at the disk and the store again, and brings the status up to date. */
  async target(): Promise<Target> {
    this.#lastTarget = undefined;
    const standing = await this.#catalog.assess(this.language, this.runtimeId);
    if (!standing.enabled && !this.#draining && this.slot.usage !== "dormant") await this.revoke();
    const binding = this.#binding;
    if (!binding) return this.#defaultTarget(standing);

    // Disabled and missing last until the next bind, so that cells never resume by surprise.
    const isLasting = (): boolean =>
      this.#unavailable === "disabled" || this.#unavailable === "missing";
    if (!this.#draining && !isLasting()) this.#setUnavailable(causeOf(standing));
    const receipt = receiptOf("explicit-binding", standing.runtime, binding);
    if (!this.#draining && !isLasting()) {
      this.#lastTarget = { receipt, standing };
      return this.#lastTarget;
    }
    const cause = this.#unavailable === "missing" ? "went missing" : "was disabled or replaced";
    const message = `${binding.label} ${cause}. Bind it again once it is back, or switch to another runtime.`;
    return { receipt, refusal: new RuntimeRegistryError("RUNTIME_BINDING_UNAVAILABLE", message) };
  }

  #defaultTarget(standing: Standing): Target {
    const { runtime, enabled, marker } = standing;
    const off = !enabled || this.revoking;
    if (!off && (runtime.problem === undefined || marker))
      return { receipt: receiptOf("implicit-default", runtime), standing };
    const message = `No ${LANGUAGE_NAMES[this.language]} runtime is bound, and the default environment is ${off ? "disabled" : "not built"}. Bind an enabled runtime.`;
    return {
      receipt: unresolved(this.language),
      refusal: new RuntimeRegistryError("RUNTIME_NOT_ENABLED", message),
    };
  }

  /** Lets the running cell finish, then closes the kernel. A second call can shorten the wait. */
  async revoke(deadlineMs = DRAIN_DEADLINE_MS): Promise<{ drained?: Promise<void> }> {
    const cell = this.slot.cellDone;
    if (!cell) {
      await this.#close();
      return {};
    }
    if (!this.#draining) {
      this.#draining = cell;
      this.#session.onBindingChange();
    }
    // A kernel that fails to stop is reported by the drain, which stops it again.
    const cancelDeadline = after(deadlineMs, () => void this.slot.stop().catch(() => {}));
    const drained = cell.then(() => {
      cancelDeadline();
      return this.#session.inTurn(async () => {
        if (this.#draining === cell) await this.#close();
      });
    });
    drained.catch(() => {});
    return { drained };
  }

  async #close(): Promise<void> {
    await this.slot.stop();
    this.#draining = undefined;
    this.#setUnavailable("disabled");
  }

  #setUnavailable(reason: RuntimeBindingUnavailableReason | undefined): void {
    this.#unavailable = reason;
    this.#session.onBindingChange();
  }
}

function causeOf({
  runtime,
  enabled,
  marker,
}: Standing): RuntimeBindingUnavailableReason | undefined {
  // A managed environment vanishes for a while when it is rebuilt, and can always be rebuilt again.
  const rebuildable = marker !== undefined && runtime.provenance !== "user-own";
  if (runtime.missing && !rebuildable) return "missing";
  if (!enabled) return "disabled";
  return marker ? "repair-required" : undefined;
}
