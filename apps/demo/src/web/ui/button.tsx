import type { ComponentProps, ReactNode } from "react";

export type ButtonProps = { text: string } & Omit<ComponentProps<"button">, "children">;

/** Unlike a bare `<button>`, it sends the form around it only if its `type` says so. */
export function Button({ text, ...props }: ButtonProps): ReactNode {
  return (
    <button type="button" {...props}>
      {text}
    </button>
  );
}
