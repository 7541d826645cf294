import { type ReactNode, useEffect, useId, useRef } from "react";

interface DialogProps {
  title: string;
  closeLabel?: string;
  /** Buttons, by their text, that lose something. */
  confirm?: Record<string, () => void>;
  actions?: ReactNode;
  onClose(): void;
  children: ReactNode;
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
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <div className="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
        <div className="row end">
          <button type="button" onClick={onClose}>
            {closeLabel}
          </button>
          {Object.entries(confirm).map(([text, onClick]) => (
            <button key={text} type="button" className="danger" onClick={onClick}>
              {text}
            </button>
          ))}
          {actions}
        </div>
      </div>
    </dialog>
  );
}
