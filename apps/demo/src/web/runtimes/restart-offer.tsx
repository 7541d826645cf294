import type { NotebookLanguage } from "@benchwork/runtime-registry";
import type { ReactNode } from "react";
import { useSession } from "../queries.ts";
import { navigate } from "../route.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure, Loading } from "../ui/feedback.tsx";

interface RestartOfferProps {
  /** Whether the open session uses the runtime. */
  isBound: boolean;
  language: NotebookLanguage;
}

export function RestartOffer({ isBound, language }: RestartOfferProps): ReactNode {
  const { id, sessionApi } = useSession();
  const { doing, error, isPending } = useAction();
  const onNotebook = (work: () => Promise<unknown>): (() => void) =>
    doing(() => work().then(() => navigate({ page: "notebook", sessionId: id })));
  const replay = onNotebook(() => sessionApi.replay.$post());
  const restart = onNotebook(() => sessionApi.restart.$post({ json: { language } }));
  return (
    <>
      <p className="small">
        A session that had loaded the old version keeps it until a restart, which loses its
        variables. A replay restarts it and runs its cells again.
      </p>
      {isBound && (
        <div className="row">
          <Button text="Replay this session" onClick={replay} />
          <Button text="Restart it" onClick={restart} />
        </div>
      )}
      {isPending && <Loading>Working…</Loading>}
      <Failure error={error} />
    </>
  );
}
