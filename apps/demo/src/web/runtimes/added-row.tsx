import type { ReactNode } from "react";
import { api } from "../api.ts";
import type { Action } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, useDialog } from "../ui/dialog.tsx";

interface AddedRowProps {
  location: string;
  action: Action;
  /** What forgetting it does. */
  children: ReactNode;
}

/** A path or a server that the user has added, with the button that forgets it. */
export function AddedRow({ location, action, children }: AddedRowProps): ReactNode {
  const [isAsking, setAsking, close] = useDialog<true>();
  const forget = action.doing(() => api.runtimes.forget.$post({ json: { location } }));
  return (
    <div className="row nowrap">
      <code className="small">{location}</code>
      <Button
        text="Forget"
        className="quiet push"
        aria-label={`Forget ${location}`}
        onClick={() => setAsking(true)}
      />
      {isAsking && (
        <Dialog title="Forget this?" onClose={close} confirm={{ Forget: forget }}>
          <code>{location}</code>
          <p>{children}</p>
        </Dialog>
      )}
    </div>
  );
}
