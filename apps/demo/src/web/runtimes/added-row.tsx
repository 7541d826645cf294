import { type ReactNode, useState } from "react";
import { api } from "../api.ts";
import type { Action } from "../ui/action.ts";
import { Dialog } from "../ui/dialog.tsx";

interface AddedRowProps {
  location: string;
  action: Action;
  /** What forgetting it does. */
  children: ReactNode;
}

/** A path or a server that the user has added, with the button that forgets it. */
export function AddedRow({ location, action, children }: AddedRowProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const forget = (): void => {
    setAsking(false);
    action.mutate(() => api.runtimes.forget.$post({ json: { location } }));
  };
  return (
    <div className="row nowrap">
      <code className="small">{location}</code>
      <button
        type="button"
        className="quiet push"
        aria-label={`Forget ${location}`}
        onClick={() => setAsking(true)}
      >
        Forget
      </button>
      {isAsking && (
        <Dialog title="Forget this?" onClose={() => setAsking(false)} confirm={{ Forget: forget }}>
          <code>{location}</code>
          <p>{children}</p>
        </Dialog>
      )}
    </div>
  );
}
