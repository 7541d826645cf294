import { type ReactNode, useState } from "react";
import { count } from "../format.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Empty, Failure } from "../ui/feedback.tsx";
import { post, useList } from "./client.ts";
import { NameList, TakeAway } from "./name-list.tsx";
import { TextPicker } from "./text-picker.tsx";
import type { WorkProps } from "./work.ts";

const MAX_NAMES = 5000;
/** The most that the `names` route takes. */
const MAX_LIKED = 1000;
const TEMPLATES = ["{} {surnames}", "Port {}", "{} of {towns}", "{:start}'{:end}"];

export function NameMaker(props: WorkProps): ReactNode {
  const { work, change } = props;
  const runs = useList("runs").data?.runs ?? [];
  const run =
    runs.find(({ run_id }) => run_id === work.runId) ??
    runs.find(({ source_path }) => source_path === "starter:feminine");
  const { mutate, doing, error, isPending } = useAction();
  const [shortfall, setShortfall] = useState("");

  const generate = async (runId = run?.run_id, like?: string[]): Promise<void> => {
    const { count, template, kept } = work;
    const found = await post("names", { run_id: runId, count, template, like, exclude: kept });
    change({ runId, names: found.names });
    setShortfall(found.shortfall?.message ?? "");
  };

  return (
    <div className="maker">
      <section className="card stack" aria-label="Make names">
        <TextPicker runId={run?.run_id} onPick={generate} />
        <form className="row fields" onSubmit={onFields(() => mutate(generate))}>
          <label>
            How many
            <input
              type="number"
              required
              min={1}
              max={MAX_NAMES}
              value={work.count || ""}
              onChange={({ target }) => change({ count: target.valueAsNumber || 0 })}
            />
          </label>
          <label className="wide">
            Template, where {"{}"} is a name
            <input
              list="name-templates"
              placeholder={`Optional, as in ${TEMPLATES[0]}`}
              value={work.template}
              onChange={({ target }) => change({ template: target.value })}
            />
          </label>
          <datalist id="name-templates">
            {TEMPLATES.map((template) => (
              <option key={template} value={template} />
            ))}
          </datalist>
          <Button text="Generate" type="submit" className="primary" disabled={!run} />
        </form>
        <Failure error={error} />
        {shortfall && <p className="notice warn">{shortfall}</p>}
        {work.names.length === 0 ? (
          <Empty title="No names yet">Choose a starter or upload a text, then generate.</Empty>
        ) : (
          <div className="stack" aria-busy={isPending}>
            <NameList label="Generated names" names={work.names} {...props} />
            <div className="row">
              <span className="muted small grow" role="status">
                {count(work.names.length, "name")}. Press one to keep it.
              </span>
              <TakeAway label="names" names={work.names} />
            </div>
          </div>
        )}
      </section>

      <section className="card stack" aria-label="Kept">
        <h2>Kept</h2>
        <NameList label="Kept names" names={work.kept} {...props} />
        <p className="muted small">
          {work.kept.length === 0
            ? "The names that you keep gather here."
            : `${count(work.kept.length, "name")}. Press one to let it go.`}
        </p>
        <div className="row">
          <Button
            text="More like these"
            className="primary"
            disabled={work.kept.length === 0}
            onClick={doing(() => generate(run?.run_id, work.kept.slice(-MAX_LIKED)))}
          />
          <TakeAway label="kept-names" names={work.kept} />
        </div>
      </section>
    </div>
  );
}
