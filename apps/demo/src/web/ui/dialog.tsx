import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Button } from "./button.tsx";

interface DialogProps {
  title: string;
  closeLabel?: string;
  /** Buttons, by their text, that lose something. Each also closes the dialog. */
  confirm?: Record<string, () => void>;
  actions?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** Which of a component's dialogs is open, with the ways to open one and to close it. */
export function useDialog<Which>(): [Which | undefined, (which: Which) => void, () => void] {
  const [which, open] = useState<Which>();
  return [which, open, () => open(undefined)];
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, closeLabel = "Cancel", confirm = {}, actions, onClose, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  const closing = (act: () => void) => (): void => {
    onClose();
    act();
  };
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <div className="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
        <div className="row end">
          <Button text={closeLabel} onClick={onClose} />
          {Object.entries(confirm).map(([text, act]) => (
            <Button key={text} text={text} className="danger" onClick={closing(act)} />
          ))}
          {actions}
        </div>
      </div>
    </dialog>
  );
}
