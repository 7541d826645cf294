import { type ReactNode, useId } from "react";
import { onFields, useAction } from "./action.ts";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";
import { Failure } from "./feedback.tsx";

interface NameDialogProps {
  title: string;
  verb: string;
  maxLength: number;
  /** The name to start from. Without one, the field may stay empty. */
  current?: string;
  onName(name: string): Promise<unknown>;
  onClose(): void;
}

/** Asks for a name, and stays open with the reason if it is refused. */
export function NameDialog(props: NameDialogProps): ReactNode {
  const { title, verb, maxLength, current, onName, onClose } = props;
  const { mutate, error, isPending } = useAction();
  const form = useId();
  return (
    <Dialog
      title={title}
      onClose={onClose}
      actions={
        <Button text={verb} type="submit" form={form} className="primary" disabled={isPending} />
      }
    >
      <form
        id={form}
        className="row"
        onSubmit={onFields((field) => mutate(() => onName(field("name")).then(onClose)))}
      >
        <input
          name="name"
          aria-label="Name"
          placeholder={current === undefined ? "Name (optional)" : undefined}
          required={current !== undefined}
          defaultValue={current}
          maxLength={maxLength}
          autoComplete="off"
        />
      </form>
      <Failure error={error} />
    </Dialog>
  );
}
