import { type Clock, utcSeconds } from "../runs/time.ts";

export interface Lock {
  session_id: string;
  holder_id: string;
  acquired_at_utc: string;
  refreshed_at_utc: string;
  expires_at_utc: string;
}

const LEASE_MILLISECONDS = 45_000;

/** One lease a session, for tabs that cooperate. It is not authentication. */
export class Locks {
  private readonly leases = new Map<string, { lock: Lock; expires: number }>();
  private readonly now: Clock;

  constructor(now: Clock) {
    this.now = now;
  }

  current(sessionId: string): Lock | undefined {
    const lease = this.leases.get(sessionId);
    if (lease && this.now() < lease.expires) return lease.lock;
    this.leases.delete(sessionId);
    return undefined;
  }

  /** Grants or renews the lease, whoever had it. The caller decides whether that is allowed. */
  grant(
    sessionId: string,
    holderId: string,
  ): { status: "acquired" | "held" | "taken_over"; lock: Lock } {
    const previous = this.current(sessionId);
    const isRenewal = previous?.holder_id === holderId;
    const time = this.now();
    const expires = time + LEASE_MILLISECONDS;
    const lock = {
      session_id: sessionId,
      holder_id: holderId,
      acquired_at_utc: isRenewal ? previous.acquired_at_utc : utcSeconds(time),
      refreshed_at_utc: utcSeconds(time),
      expires_at_utc: utcSeconds(expires),
    };
    this.leases.set(sessionId, { lock, expires });
    return { status: isRenewal ? "held" : previous ? "taken_over" : "acquired", lock };
  }

  release(sessionId: string): Lock | undefined {
    const lock = this.current(sessionId);
    this.leases.delete(sessionId);
    return lock;
  }
}
