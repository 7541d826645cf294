import type { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";
import type { ShownCell } from "../../sessions/view.ts";
import { useSession } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/feedback.tsx";
import { Editor } from "./editor.tsx";

interface CellEditorProps {
  cell: ShownCell;
  onClose(): void;
}

export const editKeyOf = (id: string, { number }: ShownCell): string => `edit/${number}/${id}`;

/** Sends a new version to take a cell's place. Code runs at once, with the composer's time limit. */
export function CellEditor({ cell, onClose }: CellEditorProps): ReactNode {
  const { id, sessionApi } = useSession();
  const { number: replaces, cellType, language = "python" } = cell;
  const view = useRef<EditorView>(null);
  const { doing, error } = useAction();
  const draftKey = editKeyOf(id, cell);
  useEffect(() => view.current?.focus(), []);
  const close = (): void => {
    localStorage.removeItem(draftKey);
    onClose();
  };
  const save = doing(async () => {
    const code = view.current?.state.doc.toString() ?? "";
    if (!code.trim()) throw new Error("It is empty. To take it out, press Cancel and Remove.");
    const timeoutMs = Number(localStorage.getItem(`timeout/${id}`)) || undefined;
    const json = { language, code, cellType, replaces, timeoutMs };
    await sessionApi.queue.$post({ json });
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
        <Button
          text={cellType === "code" ? "Save and run" : "Save"}
          className="primary"
          onClick={save}
        />
        <Button text="Cancel" onClick={close} />
      </div>
      <Failure error={error} />
    </div>
  );
}
