import { EventSource } from "eventsource";
import { useEffect, useState } from "react";
import type { Topic } from "../changes.ts";
import { fetchWithToken, queryClient } from "./api.ts";

/** Lets a read in progress finish first. Cancelling it would starve a page under constant change. */
async function refresh(topic?: Topic): Promise<void> {
  const filter = { queryKey: topic && [topic] };
  const options = { cancelRefetch: false };
  if (queryClient.isFetching(filter)) await queryClient.invalidateQueries(filter, options);
  await queryClient.invalidateQueries(filter, options);
}

/** Reads again whatever the server says has changed. Returns whether the connection is lost. */
export function useLiveUpdates(): boolean {
  const [isLost, setLost] = useState(false);
  useEffect(() => {
    let source: EventSource | undefined;
    // A browser allows six connections to a host, so only tabs in view hold one.
    const connectIfVisible = (): void => {
      source?.close();
      if (document.hidden) return;
      source = new EventSource("/api/events", { fetch: fetchWithToken });
      source.onmessage = ({ data }) => (JSON.parse(data) as Topic[]).forEach(refresh);
      source.onerror = () => setLost(true);
      source.onopen = () => {
        setLost(false);
        // A read that is under way may have been answered before the stream began.
        refresh();
      };
    };
    connectIfVisible();
    document.addEventListener("visibilitychange", connectIfVisible);
    return () => {
      document.removeEventListener("visibilitychange", connectIfVisible);
      source?.close();
    };
  }, []);
  return isLost;
}
