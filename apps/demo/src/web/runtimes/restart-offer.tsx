import type { NotebookLanguage } from "@benchwork/runtime-registry";
import type { ReactNode } from "react";
import { sessionApi } from "../api.ts";
import { navigate } from "../route.ts";
import { useAction } from "../ui/action.ts";
import { Failure, Loading } from "../ui/feedback.tsx";

interface RestartOfferProps {
  /** The open session, if it uses the runtime. */
  id: string | undefined;
  language: NotebookLanguage;
}

export function RestartOffer({ id, language }: RestartOfferProps): ReactNode {
  const { mutate, error, isPending } = useAction();
  const button = (text: string, work: () => Promise<unknown>): ReactNode => (
    <button
      type="button"
      onClick={() => mutate(() => work().then(() => navigate({ page: "notebook", sessionId: id })))}
    >
      {text}
    </button>
  );
  return (
    <>
      <p className="small">
        A session that had loaded the old version keeps it until a restart, which loses its
        variables. A replay restarts it and runs its cells again.
      </p>
      {id && (
        <div className="row">
          {button("Replay this session", () => sessionApi.replay.$post({ param: { id } }))}
          {button("Restart it", () =>
            sessionApi.restart.$post({ param: { id }, json: { language } }),
          )}
        </div>
      )}
      {isPending && <Loading>Working…</Loading>}
      <Failure error={error} />
    </>
  );
}
