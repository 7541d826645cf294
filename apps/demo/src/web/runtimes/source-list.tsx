import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, json } from "../api.ts";

const KINDS = { conda: "Channel", pip: "Index", cran: "Repository" };
const ORIGINS: Record<string, string> = { default: "the default", option: "from a flag" };

/** Where an install into the runtime would look or, without one, a new environment. */
export function SourceList({ runtime }: { runtime?: string }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["runtimes", "sources", runtime],
    queryFn: () => json(api.runtimes.sources.$get({ query: { runtime } })),
  });
  if (error) return <p className="notice warn">{error.message}</p>;
  return (
    <div className="muted small">
      {data?.sources.length === 0 && <p>No index is set, so nothing new can be installed.</p>}
      {data?.sources.map(({ method, location, origin }) => (
        <p key={location}>
          {KINDS[method]}: <code>{location}</code> ({ORIGINS[origin] ?? `from ${origin}`})
        </p>
      ))}
      {data?.ignoredSettings.map((setting) => (
        <p key={setting}>Ignored: {setting}</p>
      ))}
    </div>
  );
}
