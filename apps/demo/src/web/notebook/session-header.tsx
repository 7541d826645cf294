import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { MAX_TITLE_LENGTH } from "../../limits.ts";
import type { NotebookView } from "../../sessions/view.ts";
import { api, json, sessionApi } from "../api.ts";
import { count, dateOf } from "../format.ts";
import { useSessions } from "../queries.ts";
import { navigate } from "../route.ts";
import { useAction } from "../ui/action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Failure } from "../ui/feedback.tsx";
import { forgetKept } from "../ui/kept.ts";
import { NameDialog } from "../ui/name-dialog.tsx";

export function SessionHeader({ id, view }: { id: string; view: NotebookView }): ReactNode {
  const sessions = useSessions();
  const session = sessions.data?.find((each) => each.id === id);
  const store = useQuery({ queryKey: ["store"], queryFn: () => json(api.store.$get()) }).data;
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const { mutate, error } = useAction();
  const close = (): void => setDialog(undefined);
  const [param, title] = [{ id }, session?.title ?? id];
  const remove = (): void =>
    mutate(async () => {
      await sessionApi.$delete({ param });
      await sessions.refetch();
      forgetKept(id);
      navigate({ page: "notebook" });
    });

  return (
    <div>
      <div className="row baseline">
        <h1>{title}</h1>
        <span className="muted">
          {view.branchId === id ? "root branch" : `branch ${view.branchId}`} ·{" "}
          {count(view.numbers.length, "cell")}
          {session && ` · started ${dateOf(session.createdAt)}`}
        </span>
        <button type="button" className="quiet push" onClick={() => setDialog("rename")}>
          Rename
        </button>
        <button type="button" className="quiet" onClick={() => setDialog("delete")}>
          Delete
        </button>
      </div>
      {store?.isDurable === false && (
        <p className="muted small">
          This work is in memory, and is saved when you stop the demo. To outlast a crash too, start
          it with <code>--db FILE</code>.
        </p>
      )}
      {dialog === "rename" && (
        <NameDialog
          title="Rename the session"
          verb="Save"
          current={title}
          maxLength={MAX_TITLE_LENGTH}
          onName={(name) => sessionApi.$patch({ param, json: { title: name } })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <Dialog title={`Delete ${title}?`} onClose={close} confirm={{ "Delete for good": remove }}>
          <p>Its cells, branches, answers and files are deleted. This cannot be undone.</p>
          <Failure error={error} />
        </Dialog>
      )}
    </div>
  );
}
