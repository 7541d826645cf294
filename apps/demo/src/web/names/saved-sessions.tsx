import type { WorkbenchResponse } from "@benchwork/syllable-walker/workbench";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { onFields } from "../ui/action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Badge, Failure, Loaded } from "../ui/feedback.tsx";
import { useKept } from "../ui/kept.ts";
import { get, HOLDER, post, useWorkbenchAction } from "./client.ts";
import { NEW_WORK, type Work, type WorkProps } from "./work.ts";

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

export function SavedSessions({ work, change }: WorkProps): ReactNode {
  const { mutate, error } = useWorkbenchAction();
  const [savedWork, setSavedWork] = useKept("names-saved", JSON.stringify(NEW_WORK));
  const [asking, setAsking] = useState<Saved>();

  const save = async (label: string): Promise<void> => {
    const { ok, reason } = await post("save-session", { label, settings: { ...work } });
    if (!ok) throw new Error(`The session was not saved: ${reason}.`);
    setSavedWork(JSON.stringify(work));
  };
  const open = async ({ session_id, lock }: Saved): Promise<void> => {
    setAsking(undefined);
    const force_lock = Boolean(lock);
    const { ok, reason, settings } = await post("load-session", { session_id, force_lock });
    if (!ok) throw new Error(`The session was not restored: ${reason}.`);
    // A session without the page's settings holds only the patches.
    if (settings?.version !== 1) return change({ a: NEW_WORK.a, b: NEW_WORK.b });
    const restored: Work = { ...NEW_WORK, ...settings };
    change(restored);
    setSavedWork(JSON.stringify(restored));
  };
  const askOrOpen = (session: Saved): void =>
    JSON.stringify(work) === savedWork ? mutate(() => open(session)) : setAsking(session);

  const query = useQuery({
    queryKey: ["names", "sessions"],
    queryFn: listAndRenew,
    refetchInterval: HEARTBEAT_MS,
    refetchIntervalInBackground: true,
  });

  const row = (session: Saved): ReactNode => {
    const { session_id, label, lock, created_at_utc, verification_status } = session;
    const isMine = lock?.holder_id === HOLDER;
    const release = (): Promise<unknown> =>
      post("session-lock/release", { session_id, lock_holder_id: HOLDER });
    return (
      <li key={session_id} className="row">
        <strong>{label ?? "Untitled"}</strong>
        {created_at_utc && (
          <span className="muted small">{new Date(created_at_utc).toLocaleString()}</span>
        )}
        {verification_status !== "verified" && <Badge tone="bad">{verification_status}</Badge>}
        {lock && (
          <Badge tone={isMine ? "accent" : "warn"}>
            {isMine ? "Locked by this tab" : "Locked by another tab"}
          </Badge>
        )}
        <span className="grow" />
        {isMine && (
          <button type="button" onClick={() => mutate(release)}>
            Release
          </button>
        )}
        <button type="button" onClick={() => askOrOpen(session)}>
          {lock && !isMine ? "Take over" : "Open"}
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
        <button type="submit">Save</button>
      </form>
      <Failure error={error} />
      <Loaded query={query}>
        {(sessions) =>
          sessions.length > 0 ? (
            <ul className="stack">{sessions.map(row)}</ul>
          ) : (
            <p className="muted small">
              None yet. A session holds this whole page: the names, the texts and the settings.
            </p>
          )
        }
      </Loaded>
      {asking && (
        <Dialog
          title="Replace your unsaved work?"
          onClose={() => setAsking(undefined)}
          confirm={{ Replace: () => mutate(() => open(asking)) }}
        >
          <p>
            The names and settings on this page have changed since they were last saved. Opening “
            {asking.label ?? "Untitled"}” replaces them.
          </p>
        </Dialog>
      )}
    </section>
  );
}
