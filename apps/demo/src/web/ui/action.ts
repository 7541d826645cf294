import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useRef } from "react";

export interface Action {
  mutate(work: () => Promise<unknown>): void;
  /** A handler that calls `mutate`. */
  doing(work: () => Promise<unknown>): () => void;
  isPending: boolean;
  error: Error | null;
}

/**
 * One pending state and one error for a group of buttons: `action.mutate(() => call())`.
 * A call made while another is pending is a repeated press, and is dropped.
 */
export function useAction(onSettled?: () => Promise<unknown>): Action {
  // Not `isPending`, which changes only with the next render.
  const isBusy = useRef(false);
  const {
    mutate: start,
    isPending,
    error,
  } = useMutation({
    mutationFn: (work: () => Promise<unknown>) => work().finally(() => (isBusy.current = false)),
    onSettled,
  });
  const mutate: Action["mutate"] = (work) => {
    if (!isBusy.current) start(work);
    isBusy.current = true;
  };
  return { isPending, error, mutate, doing: (work) => () => mutate(work) };
}

/**
 * A local server can answer between the two clicks of a double-click, so a pending state alone does
 * not stop the second. A held Enter key repeats in the same way.
 */
export function ignoreRepeatedPresses(): void {
  const ignore = (event: Event, isRepeat: boolean, controls: string): void => {
    if (!isRepeat || !(event.target instanceof Element) || !event.target.closest(controls)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => ignore(event, event.detail > 1, "button"), true);
  addEventListener(
    "keydown",
    (event) => ignore(event, event.repeat && event.key === "Enter", "button, input"),
    true,
  );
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
