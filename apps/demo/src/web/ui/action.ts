import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import type { FormEvent } from "react";

export type Action = UseMutationResult<unknown, Error, () => Promise<unknown>>;

/**
 * One pending state and one error for a group of buttons: `action.mutate(() => call())`.
 * Calls that name the same `lane` go one at a time, so they keep their order and share a connection.
 */
export function useAction(lane?: string): Action {
  return useMutation({
    mutationFn: (work: () => Promise<unknown>) => work(),
    scope: lane === undefined ? undefined : { id: lane },
  });
}

/** An `onSubmit` that hands over a reader of the form's trimmed fields. */
export function onFields(
  submit: (field: (name: string) => string, form: HTMLFormElement) => void,
): (event: FormEvent<HTMLFormElement>) => void {
  return (event) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    submit((name) => String(data.get(name) ?? "").trim(), event.currentTarget);
  };
}
