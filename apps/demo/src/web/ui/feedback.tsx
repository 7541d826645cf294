import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "./button.tsx";

export function Loading({ children = "Loading…" }: { children?: ReactNode }): ReactNode {
  return (
    <p className="loading" role="status">
      {children}
    </p>
  );
}

/** Brings itself into view, since the control that failed may be at the window's edge. */
export function Failure({ error }: { error: { message: string } | null | undefined }): ReactNode {
  const notice = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (error) notice.current?.scrollIntoView({ block: "nearest" });
  }, [error]);
  return (
    error && (
      <p ref={notice} className="notice bad" role="alert">
        {error.message}
      </p>
    )
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  children(data: T): ReactNode;
}

/** Shows a query's data, or that it is loading, or why it failed. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  return (
    <div className="notice bad" role="alert">
      <span>{query.error.message}</span>
      <Button text="Try again" onClick={() => query.refetch()} />
    </div>
  );
}

export type Tone = "good" | "warn" | "bad" | "accent" | "";

export function Badge({ tone = "", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}
