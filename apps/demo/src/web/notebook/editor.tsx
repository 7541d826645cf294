import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { type ReactNode, type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { LANGUAGES, type Language } from "./syntax.tsx";

const languageSlot = new Compartment();

interface EditorProps {
  view: RefObject<EditorView | null>;
  language: Language | "markdown";
  /** Keeps unsent code across pages, reloads and closed tabs. */
  draftKey: string;
  label?: string;
  /** The text to start from, if there is no draft. */
  initial?: string;
  onRun(): void;
}

export function Editor(props: EditorProps): ReactNode {
  const { view, language, draftKey, label = "Code", initial = "", onRun } = props;
  const parent = useRef<HTMLDivElement>(null);
  const run = useEffectEvent((): boolean => {
    onRun();
    return true;
  });

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: localStorage.getItem(draftKey) ?? initial,
      extensions: [
        // Tab is left alone, so that the keyboard can leave the editor. Ctrl+] indents.
        keymap.of([{ key: "Shift-Enter", run: () => run() }, ...defaultKeymap, ...historyKeymap]),
        history(),
        bracketMatching(),
        indentUnit.of("    "),
        syntaxHighlighting(classHighlighter),
        languageSlot.of([]),
        placeholder("Write code, then press Shift+Enter"),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) localStorage.setItem(draftKey, state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [view, draftKey, label, initial]);

  useEffect(() => {
    view.current?.dispatch({
      effects: languageSlot.reconfigure(language === "markdown" ? [] : LANGUAGES[language]),
    });
  }, [view, language]);

  return <div ref={parent} className="editor" />;
}

/** Puts the code above whatever is being written, so that no draft is lost. */
export function insertCode(view: EditorView, code: string): void {
  const changes = { from: 0, insert: view.state.doc.length > 0 ? `${code}\n` : code };
  view.dispatch({ changes, selection: { anchor: view.state.toText(code).length } });
  view.focus();
}
