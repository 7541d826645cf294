import type { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";
import type { ShownCell } from "../../sessions/view.ts";
import { sessionApi } from "../api.ts";
import { useAction } from "../ui/action.ts";
import { Failure } from "../ui/feedback.tsx";
import { Editor } from "./editor.tsx";

interface CellEditorProps {
  id: string;
  cell: ShownCell;
  onClose(): void;
}

export const editKeyOf = (id: string, { number }: ShownCell): string => `edit/${number}/${id}`;

/** Sends a new version to take a cell's place. Code runs at once, with the composer's time limit. */
export function CellEditor({ id, cell, onClose }: CellEditorProps): ReactNode {
  const { number: replaces, cellType, language = "python" } = cell;
  const view = useRef<EditorView>(null);
  const { mutate, error } = useAction();
  const draftKey = editKeyOf(id, cell);
  useEffect(() => view.current?.focus(), []);
  const close = (): void => {
    localStorage.removeItem(draftKey);
    onClose();
  };
  const save = (): void =>
    mutate(async () => {
      const code = view.current?.state.doc.toString() ?? "";
      if (!code.trim()) throw new Error("It is empty. To take it out, press Cancel and Remove.");
      const timeoutMs = Number(localStorage.getItem(`timeout/${id}`)) || undefined;
      const json = { language, code, cellType, replaces, timeoutMs };
      await sessionApi.queue.$post({ param: { id }, json });
      close();
    });
  return (
    <div className="composer">
      <Editor
        {...{ view, draftKey }}
        label="New version"
        initial={cell.code}
        language={cellType === "code" ? language : "markdown"}
        onRun={save}
      />
      <div className="row">
        <button type="button" className="primary" onClick={save}>
          {cellType === "code" ? "Save and run" : "Save"}
        </button>
        <button type="button" onClick={close}>
          Cancel
        </button>
      </div>
      <Failure error={error} />
    </div>
  );
}
