import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { RuntimesView } from "../../runtimes.ts";
import { api, json } from "../api.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/feedback.tsx";
import { AddedRow } from "./added-row.tsx";

export function AddForm({
  addedPaths,
  startFolder,
}: Pick<RuntimesView, "addedPaths" | "startFolder">): ReactNode {
  const add = useMutation({
    mutationFn: (location: string) => json(api.runtimes.add.$post({ json: { location } })),
  });
  const forget = useAction(async () => add.reset());
  return (
    <form
      className="card stack"
      aria-label="Add a runtime"
      onSubmit={onFields((field, form) =>
        add.mutate(field("location"), { onSuccess: () => form.reset() }),
      )}
    >
      <h2>Add one of yours</h2>
      <div className="row nowrap">
        <input
          name="location"
          aria-label="Interpreter or project folder"
          placeholder="Path of an interpreter or a project"
          spellCheck={false}
          required
        />
        <Button text="Add" type="submit" />
      </div>
      <Failure error={add.error} />
      {add.data && (
        <p className="notice good" role="status">
          Found {add.data.found.join(", ")}.
        </p>
      )}
      <p className="muted small">
        Already searched: the usual places, the session's workspace and <code>{startFolder}</code>.
      </p>
      {addedPaths.map((location) => (
        <AddedRow key={location} location={location} action={forget}>
          It is no longer searched. Nothing is deleted, and a runtime that you enabled stays
          enabled.
        </AddedRow>
      ))}
      <Failure error={forget.error} />
    </form>
  );
}
