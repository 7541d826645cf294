import type { ReactNode } from "react";

export function NamesPage(): ReactNode {
  return <h1>Names</h1>;
}
