import type { Runtime } from "../discovery/runtime.ts";
import type { Occupants } from "../environments/job.ts";
import type { RuntimeUsage } from "../shapes/schemas.ts";
import type { SessionState } from "./session-state.ts";

/** Every session that is open or still closing, for what concerns them all. */
export class OpenSessions extends Set<SessionState> implements Occupants {
  usage(runtimeId: string): RuntimeUsage {
    const counts = { running: 0, idle: 0, dormant: 0 };
    for (const { loaded, states } of this)
      for (const state of states)
        if (loaded && state.runtimeId === runtimeId) counts[state.slot.usage] += 1;
    return counts;
  }

  countUsing(scope: string): number {
    return [...this].filter(({ states }) => states.some((state) => state.uses(scope))).length;
  }

  hasKernelOn(scope: string): boolean {
    return [...this].some(({ states }) => states.some(({ slot }) => slot.isOn(scope)));
  }

  async stopKernelsOn(scope: string): Promise<void> {
    await Promise.all([...this].map((each) => each.stopKernels(({ slot }) => slot.isOn(scope))));
  }

  /** Not awaited, as the caller may hold a session's lock. Its next request shows any failure. */
  refresh(): void {
    for (const session of this) if (session.loaded) session.refresh().catch(() => {});
  }

  /** Resolves once no new cell is admitted; `drained`, once the running ones have ended. */
  async revoke(runtime: Runtime, deadlineMs?: number): Promise<{ drained: Promise<void> }> {
    const drains = await Promise.all([...this].map((each) => each.revoke(runtime, deadlineMs)));
    return { drained: Promise.all(drains.map(({ drained }) => drained)).then(() => {}) };
  }
}
