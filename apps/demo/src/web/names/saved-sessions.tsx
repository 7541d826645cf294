import type { WorkbenchResponse } from "@benchwork/syllable-walker/workbench";
import type { ReactNode } from "react";
import { dateOf } from "../format.ts";
import { onFields } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, useDialog } from "../ui/dialog.tsx";
import { Badge, Failure, Loaded } from "../ui/feedback.tsx";
import { useKept } from "../ui/kept.ts";
import { post, useList, useWorkbenchAction } from "./client.ts";
import { completed, type Work, type WorkProps } from "./work.ts";

type Saved = WorkbenchResponse<"sessions">["sessions"][number];

async function readSession({ session_id }: Saved): Promise<Work> {
  const loaded = await post("load-session", { session_id });
  if (!loaded.ok) throw new Error(`The session was not restored: ${loaded.reason}.`);
  const settings: Partial<Work> = loaded.settings?.version === 1 ? loaded.settings : {};
  const work = completed(settings);
  // In older sessions, only the workbench's patches hold a side's text and its selected names.
  for (const patch of ["a", "b"] as const) {
    if (settings[patch]?.runId !== undefined) continue;
    const { run_id, restored_kinds } = loaded[`patch_${patch}`];
    const selected = restored_kinds.includes("selections")
      ? (await post("export", { patch })).names
      : [];
    Object.assign(work[patch], { runId: run_id ?? "", names: [...work[patch].names, ...selected] });
  }
  return work;
}

export function SavedSessions({ work, change }: WorkProps): ReactNode {
  const { mutate, error } = useWorkbenchAction();
  const [savedWork, setSavedWork] = useKept("names-saved", JSON.stringify(completed({})));
  const [asking, setAsking, close] = useDialog<Saved>();
  const isSaved = JSON.stringify(work) === savedWork;

  const save = async (label: string): Promise<void> => {
    const { ok, reason } = await post("save-session", { label, settings: { ...work } });
    if (!ok) throw new Error(`The session was not saved: ${reason}.`);
    setSavedWork(JSON.stringify(work));
  };
  const open = (session: Saved): void =>
    mutate(async () => {
      const restored = await readSession(session);
      change(restored);
      setSavedWork(JSON.stringify(restored));
    });

  const row = (session: Saved): ReactNode => {
    const { session_id, label, created_at_utc: time, verification_status: status } = session;
    return (
      <li key={session_id} className="row">
        <strong>{label ?? "Untitled"}</strong>
        {time && <span className="muted small">{dateOf(Date.parse(time))}</span>}
        {status !== "verified" && <Badge tone="bad">{status}</Badge>}
        <Button
          text="Open"
          className="push"
          onClick={() => (isSaved ? open : setAsking)(session)}
        />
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
        <Button text="Save" type="submit" />
      </form>
      <Failure error={error} />
      <Loaded query={useList("sessions")}>
        {({ sessions }) =>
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
          onClose={close}
          confirm={{ Replace: () => open(asking) }}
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
