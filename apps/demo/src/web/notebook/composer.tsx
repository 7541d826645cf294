import type { EditorView } from "@codemirror/view";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, type Ref, useImperativeHandle, useRef } from "react";
import type { NotebookView } from "../../sessions/view.ts";
import { json } from "../api.ts";
import { LANGUAGE_NAMES } from "../format.ts";
import { useSession } from "../queries.ts";
import { hrefOf } from "../route.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/feedback.tsx";
import { useKept } from "../ui/kept.ts";
import { Editor, insertCode } from "./editor.tsx";
import type { Language } from "./syntax.tsx";

const TIMEOUTS = {
  "2 s": 2000,
  "30 s": 30_000,
  "2 min": 120_000,
  "10 min": 600_000,
  "1 h": 3_600_000,
};

export interface ComposerHandle {
  edit(cell: { language?: Language; code: string; cellType?: string }): void;
}

interface ComposerProps {
  bindings: NotebookView["bindings"];
  isBusy: boolean;
  onSend(): void;
  ref: Ref<ComposerHandle>;
}

export function Composer({ bindings, isBusy, onSend, ref }: ComposerProps): ReactNode {
  const { id, sessionApi } = useSession();
  const view = useRef<EditorView>(null);
  const [language, setLanguage] = useKept<Language>(`language/${id}`, "python");
  const [timeoutMs, setTimeoutMs] = useKept(`timeout/${id}`, TIMEOUTS["2 min"]);
  const [isNote, setNote] = useKept(`note/${id}`, false);
  const interrupt = useAction();
  // One scope sends cells one at a time, so that they keep their order.
  const send = useMutation({
    mutationFn: (work: () => Promise<unknown>) => work(),
    scope: { id: `cells/${id}` },
  });

  useImperativeHandle(ref, () => ({
    edit(cell) {
      if (cell.language) setLanguage(cell.language);
      setNote((cell.cellType ?? "code") !== "code");
      if (view.current) insertCode(view.current, cell.code);
    },
  }));

  const run = (): void => {
    const editor = view.current;
    const code = editor?.state.doc.toString();
    if (!editor || !code?.trim()) return;
    editor.dispatch({ changes: { from: 0, to: code.length } });
    editor.focus();
    onSend();
    const cellType = isNote ? "markdown" : "code";
    send.mutate(() =>
      sessionApi.queue.$post({ json: { language, code, timeoutMs, cellType } }).catch((error) => {
        // The server did not take it, so its code goes back into the editor.
        insertCode(editor, code);
        throw error;
      }),
    );
  };

  return (
    <section className="composer" aria-label="New cell">
      <Editor
        view={view}
        language={isNote ? "markdown" : language}
        draftKey={`draft/${id}`}
        onRun={run}
      />
      <div className="row">
        <Button
          text={isBusy ? "Queue" : isNote ? "Add" : "Run"}
          className="primary"
          onClick={run}
        />
        <Button
          text="Interrupt"
          disabled={!isBusy}
          onClick={interrupt.doing(() => sessionApi.interrupt.$post())}
        />
        <select
          aria-label="Language"
          value={isNote ? "markdown" : language}
          onChange={({ target: { value } }) => {
            setNote(value === "markdown");
            if (value !== "markdown") setLanguage(value as Language);
          }}
        >
          <option value="python">Python</option>
          <option value="r">R</option>
          <option value="markdown">Markdown</option>
        </select>
        <label className="row muted small">
          Timeout
          <select value={timeoutMs} onChange={({ target }) => setTimeoutMs(Number(target.value))}>
            {Object.entries(TIMEOUTS).map(([name, ms]) => (
              <option key={name} value={ms}>
                {name}
              </option>
            ))}
          </select>
        </label>
        {!isNote && <RuntimeLink language={language} bindings={bindings} />}
      </div>
      <Failure error={send.error ?? interrupt.error} />
    </section>
  );
}

/** Names the runtime that the next cell goes to, also before the first cell has bound one. */
function RuntimeLink({
  language,
  bindings,
}: { language: Language } & Pick<NotebookView, "bindings">): ReactNode {
  const { id, sessionApi } = useSession();
  const binding = bindings[language];
  const first = useQuery({
    queryKey: ["runtimes", id, language],
    queryFn: () => json(sessionApi["first-runtime"].$get({ query: { language } })),
    enabled: !binding,
  }).data?.label;
  const unbound = first
    ? `The first cell will use ${first}`
    : `Choose the ${LANGUAGE_NAMES[language]} to use`;
  return (
    <a className="small push" href={hrefOf({ page: "runtimes", sessionId: id })}>
      {binding ? `${binding.label}${binding.reason ? ` (${binding.reason})` : ""}` : unbound}
    </a>
  );
}
