import { useSyncExternalStore } from "react";

export const PAGES = ["notebook", "ask", "trajectory", "runtimes", "names"] as const;
export type Page = (typeof PAGES)[number];

export interface Route {
  page: Page;
  sessionId?: string;
}

export function hrefOf({ page, sessionId }: Route): string {
  return `#/${page}${sessionId ? `/${sessionId}` : ""}`;
}

export function navigate(route: Route): void {
  location.hash = hrefOf(route);
}

function onHashChange(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

export function useRoute(): Route {
  const [, page, sessionId] = useSyncExternalStore(onHashChange, () => location.hash).split("/");
  return { page: PAGES.find((name) => name === page) ?? "notebook", sessionId };
}
