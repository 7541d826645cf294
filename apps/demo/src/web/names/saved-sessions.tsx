import type { WorkbenchResponse } from "@benchwork/syllable-walker/workbench";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { onFields } from "../ui/action.ts";
import { Badge, Failure, Loaded } from "../ui/feedback.tsx";
import { get, HOLDER, post, useWorkbenchAction } from "./client.ts";

const HEARTBEAT_MS = 10_000;

type Saved = WorkbenchResponse<"sessions">["sessions"][number];

/** Reading the list also renews this tab's lock, which lasts 45 seconds. */
async function listAndRenew(): Promise<Saved[]> {
  const { sessions } = await get("sessions");
  const held = sessions.find(({ lock }) => lock?.holder_id === HOLDER);
  if (held)
    await post("session-lock/heartbeat", { session_id: held.session_id, lock_holder_id: HOLDER });
  return sessions;
}

async function save(label: string): Promise<void> {
  const { status, reason } = await post("save-session", { label });
  if (status === "skipped")
    throw new Error("There is nothing to save yet. Walk, combine or select first.");
  if (status !== "saved") throw new Error(`The session was not saved: ${reason}.`);
}

async function open(session_id: string, force_lock: boolean): Promise<void> {
  const { status, reason } = await post("load-session", { session_id, force_lock });
  if (status !== "verified") throw new Error(`The session was not restored: ${reason}.`);
}

export function SavedSessions(): ReactNode {
  const { mutate, error } = useWorkbenchAction();
  const query = useQuery({
    queryKey: ["names", "sessions"],
    queryFn: listAndRenew,
    refetchInterval: HEARTBEAT_MS,
    refetchIntervalInBackground: true,
  });

  const row = ({
    session_id,
    label,
    lock,
    created_at_utc,
    verification_status,
  }: Saved): ReactNode => {
    const isMine = lock?.holder_id === HOLDER;
    const act = (): Promise<unknown> =>
      isMine
        ? post("session-lock/release", { session_id, lock_holder_id: HOLDER })
        : open(session_id, Boolean(lock));
    return (
      <li key={session_id} className="row">
        <strong>{label ?? "Untitled"}</strong>
        {created_at_utc && (
          <span className="muted small">{new Date(created_at_utc).toLocaleString()}</span>
        )}
        {verification_status !== "verified" && <Badge tone="bad">{verification_status}</Badge>}
        <Badge tone={lock ? (isMine ? "accent" : "warn") : ""}>
          {lock ? (isMine ? "Locked by this tab" : "Locked by another tab") : "Unlocked"}
        </Badge>
        <button type="button" className="push" onClick={() => mutate(act)}>
          {lock ? (isMine ? "Release" : "Take over") : "Open"}
        </button>
      </li>
    );
  };

  return (
    <section className="card stack" aria-label="Saved sessions">
      <h2>Saved sessions</h2>
      <form
        className="row nowrap"
        onSubmit={onFields((field) => mutate(() => save(field("label"))))}
      >
        <input name="label" aria-label="Label" placeholder="Label (optional)" maxLength={200} />
        <button type="submit">Save both patches</button>
      </form>
      <Failure error={error} />
      <Loaded query={query}>
        {(sessions) =>
          sessions.length > 0 ? (
            <ul className="stack">{sessions.map(row)}</ul>
          ) : (
            <p className="muted small">
              None yet. A session keeps each patch's walks, candidates and selection.
            </p>
          )
        }
      </Loaded>
    </section>
  );
}
