import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId } from "react";
import type { HandOverView } from "../../server/document-routes.ts";
import type { NotebookView } from "../../sessions/view.ts";
import { json, saveResponse } from "../api.ts";
import { LANGUAGE_NAMES } from "../format.ts";
import { useProgress, useSession } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Failure, Loading } from "../ui/feedback.tsx";

const DOWNLOADS = {
  python: "Python notebook",
  r: "R notebook",
  html: "HTML report",
  markdown: "Markdown report",
  bundle: "ZIP bundle",
};
const TONES = { reproduced: "good", differs: "bad", "not-checked": "warn" };

/** The branch as it stands, or checked and cut down to what its results need. */
export function TakeAway({ view }: { view: NotebookView }): ReactNode {
  const { sessionApi } = useSession();
  const menu = useId();
  const { mutate, error } = useAction();
  const handOver = useMutation({
    mutationFn: () => json(sessionApi["hand-over"].$post()),
  });
  const { batch } = useProgress();
  const offered = Object.entries(DOWNLOADS).filter(
    ([format]) => !(format in LANGUAGE_NAMES) || view.languages.includes(format),
  );
  const download = (format: string): void =>
    mutate(() => saveResponse(sessionApi.downloads[":format"].$get({ param: { format } })));
  const close = (): void => {
    if (batch?.kind === "check") sessionApi.interrupt.$post();
    handOver.reset();
  };
  return (
    <div className="downloads">
      <Button text="Download" popoverTarget={menu} />
      <Button
        text="Hand over"
        className="primary"
        disabled={view.languages.length === 0}
        onClick={() => handOver.mutate()}
      />
      <div id={menu} popover="auto" className="stack">
        <h2>Download this branch</h2>
        <div className="downloads">
          {offered.map(([format, name]) => (
            <Button key={format} text={name} onClick={() => download(format)} />
          ))}
        </div>
        <p className="muted small">These hold every cell as it stands, and are not run again.</p>
        <Failure error={error} />
      </div>
      {!handOver.isIdle && (
        <Dialog
          title="Hand over"
          closeLabel={handOver.isPending ? "Cancel" : "Close"}
          onClose={close}
        >
          {handOver.isPending && (
            <Loading>
              {batch?.kind === "check"
                ? `Running cell ${batch.done + 1} of ${batch.total} again, from nothing…`
                : "Finding the cells that the results need…"}
            </Loading>
          )}
          {handOver.data && <Verdict {...handOver.data} />}
          <Failure error={handOver.error} />
        </Dialog>
      )}
    </div>
  );
}

function Verdict({ verdict, account, cells, dropped, files }: HandOverView): ReactNode {
  const { sessionApi } = useSession();
  const { mutate, error } = useAction();
  const [sentence, ...details] = account;
  const download = (name: string): void =>
    mutate(() => saveResponse(sessionApi["hand-over"][":name"].$get({ param: { name } })));
  return (
    <>
      <p className={`notice ${TONES[verdict]}`} role="status">
        {sentence}
      </p>
      <dl className="facts">
        <dt>Cells kept</dt>
        <dd>{cells.join(", ")}</dd>
        <dt>Left out</dt>
        <dd>{dropped.join(", ") || "none"}</dd>
      </dl>
      {details.map((text) => (
        <p key={text} className="small lines">
          {text}
        </p>
      ))}
      <div className="row">
        {files.map((name) => (
          <Button key={name} text={name} onClick={() => download(name)} />
        ))}
      </div>
      <Failure error={error} />
    </>
  );
}
