import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { NamesView } from "../../server/names-routes.ts";
import { json, request } from "../api.ts";
import { type Patch, send } from "./client.ts";
import { DEFAULT_MOVES, type Moves } from "./move-controls.tsx";

const ADDRESS = "/api/names/work";

export interface Side {
  runId: string;
  moves: Moves;
  nameClass: string;
  names: string[];
  walks: string[];
}

/** All that the page shows. The server keeps it, and a saved session stores a copy. */
export interface Work extends Record<Patch, Side> {
  version: 1;
  runId: string;
  count: number;
  template: string;
  names: string[];
  kept: string[];
}

const NEW_SIDE: Side = { runId: "", moves: DEFAULT_MOVES, nameClass: "", names: [], walks: [] };
const NEW_WORK: Omit<Work, Patch> = {
  version: 1,
  runId: "",
  count: 24,
  template: "",
  names: [],
  kept: [],
};

export function completed(work: Partial<Work>): Work {
  const { a, b, ...rest } = work;
  return { ...NEW_WORK, ...rest, a: { ...NEW_SIDE, ...a }, b: { ...NEW_SIDE, ...b } };
}

/** Earlier releases kept the work in the browser. */
const IN_BROWSER: Partial<Work> = JSON.parse(localStorage.getItem("names-work") ?? "{}");

export interface WorkProps {
  work: Work;
  /** Takes a function where the change must apply to the latest state, as after a request. */
  change(fields: Partial<Work> | ((work: Work) => Partial<Work>)): void;
}

/** A tab sends only the fields that it changes, and shows them until the server has them all. */
export function useWork(): WorkProps & { view?: NamesView; error: Error | null } {
  const query = useQuery({
    queryKey: ["names", "work"],
    queryFn: () => json<NamesView>(request(ADDRESS)),
    refetchInterval: ({ state: { data } }) =>
      [data?.stats.patch_a, data?.stats.patch_b].some(
        (each) => each?.loader_status === "loading",
      ) && 100,
  });
  const [unsent, setUnsent] = useState<Partial<Work>>({});
  const work = completed({ ...IN_BROWSER, ...(query.data?.work as Partial<Work>), ...unsent });
  const latest = useRef({ work, unsent });
  latest.current = { work, unsent };

  const { mutate, error } = useMutation({
    scope: { id: "names" },
    async mutationFn() {
      const { unsent: sent } = latest.current;
      if (Object.keys(sent).length === 0) return;
      await send(ADDRESS, sent, "PATCH");
      await query.refetch({ throwOnError: true });
      // Only what has changed since is sent again, or it could undo another tab's later change.
      const rest = Object.entries(latest.current.unsent).filter(
        ([name, value]) => value !== Reflect.get(sent, name),
      );
      latest.current.unsent = Object.fromEntries(rest);
      setUnsent(latest.current.unsent);
    },
  });
  return {
    work,
    view: query.data,
    error: error ?? query.error,
    change(given) {
      const { work, unsent } = latest.current;
      const fields = typeof given === "function" ? given(work) : given;
      latest.current = { work: { ...work, ...fields }, unsent: { ...unsent, ...fields } };
      setUnsent(latest.current.unsent);
      mutate();
    },
  };
}
