import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { MAX_TITLE_LENGTH } from "../../limits.ts";
import type { NotebookView } from "../../sessions/view.ts";
import { api, json } from "../api.ts";
import { count, dateOf } from "../format.ts";
import { useSession, useSessions } from "../queries.ts";
import { navigate } from "../route.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, useDialog } from "../ui/dialog.tsx";
import { Failure } from "../ui/feedback.tsx";
import { forgetKept } from "../ui/kept.ts";
import { NameDialog } from "../ui/name-dialog.tsx";

export function SessionHeader({ view }: { view: NotebookView }): ReactNode {
  const { id, sessionApi } = useSession();
  const sessions = useSessions();
  const session = sessions.data?.find((each) => each.id === id);
  const store = useQuery({ queryKey: ["store"], queryFn: () => json(api.store.$get()) }).data;
  const [dialog, setDialog, close] = useDialog<"rename" | "delete">();
  const { doing, error } = useAction();
  const title = session?.title ?? id;
  const remove = doing(async () => {
    await sessionApi.index.$delete();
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
        <Button text="Rename" className="quiet push" onClick={() => setDialog("rename")} />
        <Button text="Delete" className="quiet" onClick={() => setDialog("delete")} />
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
          onName={(name) => sessionApi.index.$patch({ json: { title: name } })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <Dialog title={`Delete ${title}?`} onClose={close} confirm={{ "Delete for good": remove }}>
          <p>Its cells, branches, answers and files are deleted. This cannot be undone.</p>
        </Dialog>
      )}
      <Failure error={error} />
    </div>
  );
}
