import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { CELLS_PER_PAGE } from "../../limits.ts";
import type { StoredCell } from "../../store/records.ts";
import { json, sessionApi } from "../api.ts";
import { count } from "../format.ts";
import { Loaded } from "../ui/feedback.tsx";
import { Cell } from "./cell.tsx";

const PAGES_PER_CLICK = 4;
/** Larger outputs are read one cell at a time. */
const INLINE_OUTPUT_SIZE = 40_000;

interface CellListProps {
  id: string;
  revisions: number[];
  lastUpdater: number | null;
  onEdit(cell: StoredCell): void;
}

/** Starts with the newest pages, so a long session opens as fast as a short one. */
export function CellList({ revisions, ...shared }: CellListProps): ReactNode {
  const pageCount = Math.ceil(revisions.length / CELLS_PER_PAGE);
  const [chosenPage, setFirstPage] = useState(pageCount - 2);
  // New cells never push a page out of view, but a revert can bring earlier ones into it.
  const firstPage = Math.max(0, Math.min(chosenPage, pageCount - 2));
  const pages = Array.from({ length: pageCount - firstPage }, (_, at) => firstPage + at);
  return (
    <>
      {firstPage > 0 && (
        <button type="button" onClick={() => setFirstPage(firstPage - PAGES_PER_CLICK)}>
          Show earlier cells ({count(firstPage * CELLS_PER_PAGE, "cell")} above)
        </button>
      )}
      {pages.map((page) => (
        <CellPage
          key={page}
          {...shared}
          revisions={revisions.slice(page * CELLS_PER_PAGE, (page + 1) * CELLS_PER_PAGE)}
        />
      ))}
    </>
  );
}

function CellPage({ id, revisions, lastUpdater, onEdit }: CellListProps): ReactNode {
  const query = { revisions: revisions.join(), maxSize: String(INLINE_OUTPUT_SIZE) };
  const cells = useQuery({
    queryKey: ["cells", id, query, lastUpdater],
    queryFn: () => json(sessionApi.notebook.cells.$get({ param: { id }, query })),
    // A finished cell changes only when a later one updates its displays.
    staleTime: "static",
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={cells}>
      {(page) =>
        page.map((cell) => <Cell key={cell.revision} sessionId={id} cell={cell} onEdit={onEdit} />)
      }
    </Loaded>
  );
}
