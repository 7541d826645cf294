import type { EditorView } from "@codemirror/view";
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef, useState } from "react";
import type { NotebookView } from "../../session/session.ts";
import { sessionApi } from "../api.ts";
import { LANGUAGE_NAMES, shortLabel } from "../format.ts";
import { hrefOf } from "../route.ts";
import { useAction } from "../ui/action.ts";
import { Failure } from "../ui/feedback.tsx";
import { Editor, setCode } from "./editor.tsx";
import type { Language } from "./syntax.tsx";

const TIMEOUTS = {
  "2 s": 2000,
  "30 s": 30_000,
  "2 min": 120_000,
  "10 min": 600_000,
  "1 h": 3_600_000,
};

export interface ComposerHandle {
  edit(cell: { language: Language; code: string }): void;
}

interface ComposerProps {
  id: string;
  bindings: NotebookView["bindings"];
  isBusy: boolean;
  ref: Ref<ComposerHandle>;
}

/** Lasts as long as the editor's draft, so that R code never comes back as Python. */
function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const state = useState<T>(() => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? initial);
  const [value] = state;
  useEffect(() => sessionStorage.setItem(key, JSON.stringify(value)), [key, value]);
  return state;
}

export function Composer({ id, bindings, isBusy, ref }: ComposerProps): ReactNode {
  const view = useRef<EditorView>(null);
  const [language, setLanguage] = useKept<Language>(`language/${id}`, "python");
  const [timeoutMs, setTimeoutMs] = useKept(`timeout/${id}`, TIMEOUTS["2 min"]);
  const action = useAction(`cells/${id}`);
  const binding = bindings[language];
  const param = { id };

  useImperativeHandle(ref, () => ({
    edit(cell) {
      setLanguage(cell.language);
      if (view.current) setCode(view.current, cell.code);
    },
  }));

  const run = (): void => {
    const editor = view.current;
    const code = editor?.state.doc.toString();
    if (!editor || !code?.trim()) return;
    setCode(editor, "");
    action.mutate(() =>
      sessionApi.queue.$post({ param, json: { language, code, timeoutMs } }).catch((error) => {
        // The server did not take it, so its code goes back into the editor.
        setCode(editor, [code, editor.state.doc.toString()].filter(Boolean).join("\n"));
        throw error;
      }),
    );
  };

  return (
    <section className="composer" aria-label="New cell">
      <Editor view={view} language={language} draftKey={`draft/${id}`} onRun={run} />
      <div className="row">
        <button type="button" className="primary" onClick={run}>
          {isBusy ? "Queue" : "Run"}
        </button>
        <button
          type="button"
          disabled={!isBusy}
          onClick={() => action.mutate(() => sessionApi.interrupt.$post({ param }))}
        >
          Interrupt
        </button>
        <select
          aria-label="Language"
          value={language}
          onChange={({ target }) => setLanguage(target.value as Language)}
        >
          <option value="python">Python</option>
          <option value="r">R</option>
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
        <a className="small push" href={hrefOf({ page: "runtimes", sessionId: id })}>
          {binding
            ? `${shortLabel(binding.label)}${binding.reason ? ` (${binding.reason})` : ""}`
            : `Choose the ${LANGUAGE_NAMES[language]} to use`}
        </a>
      </div>
      <Failure error={action.error} />
    </section>
  );
}
