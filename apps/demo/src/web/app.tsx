import { lazy, type ReactNode, Suspense, useEffect } from "react";
import { api, json } from "./api.ts";
import { AskPage } from "./ask/ask-page.tsx";
import { dateOf } from "./format.ts";
import { useLiveUpdates } from "./live-updates.ts";
import logo from "./logo.svg";
import { SessionId, useSessions } from "./queries.ts";
import { hrefOf, navigate, PAGES, type Route, useRoute } from "./route.ts";
import { RuntimesPage } from "./runtimes/runtimes-page.tsx";
import { TrajectoryPage } from "./trajectory/trajectory-page.tsx";
import { useAction } from "./ui/action.ts";
import { Button } from "./ui/button.tsx";
import { ErrorBoundary } from "./ui/error-boundary.tsx";
import { Empty, Failure, Loaded, Loading } from "./ui/feedback.tsx";
import { Welcome } from "./welcome.tsx";

const NotebookPage = lazy(async () => ({
  default: (await import("./notebook/notebook-page.tsx")).NotebookPage,
}));
const NamesPage = lazy(async () => ({
  default: (await import("./names/names-page.tsx")).NamesPage,
}));

export function App(): ReactNode {
  const isDisconnected = useLiveUpdates();
  const route = useRoute();
  const sessions = useSessions();
  const ids = sessions.data?.map((session) => session.id) ?? [];
  const { page } = route;
  const sessionId = route.sessionId ? ids.find((id) => id === route.sessionId) : ids[0];
  // Named in the address, so that a session made in another tab does not take this one's place.
  useEffect(() => {
    if (sessionId && !route.sessionId) location.replace(hrefOf({ page, sessionId }));
  }, [page, sessionId, route.sessionId]);

  const action = useAction();
  const createSession = action.doing(async () => {
    const { id } = await json(api.sessions.$post());
    await sessions.refetch();
    navigate({ page: "notebook", sessionId: id });
  });

  return (
    <>
      <header className="top">
        <span className="brand">
          <img src={logo} alt="" width="24" height="24" /> Benchwork
        </span>
        <nav aria-label="Pages">
          {PAGES.map((name) => (
            <a
              key={name}
              href={hrefOf({ page: name, sessionId })}
              aria-current={name === page && "page"}
            >
              {name[0]?.toUpperCase() + name.slice(1)}
            </a>
          ))}
        </nav>
        <div className="row">
          {ids.length > 0 && (
            <select
              aria-label="Session"
              value={sessionId ?? ""}
              onChange={({ target }) => navigate({ page, sessionId: target.value })}
            >
              {!sessionId && <option value="">Session</option>}
              {sessions.data?.map(({ id, title, createdAt }) => (
                <option key={id} value={id}>{`${title ?? id} · ${dateOf(createdAt)}`}</option>
              ))}
            </select>
          )}
          <Button text="New session" onClick={createSession} />
        </div>
      </header>
      <main className="stack">
        {isDisconnected && sessions.data && (
          <p className="notice warn pinned" role="alert">
            The demo server does not answer. If you restarted it, open the new address that it
            printed.
          </p>
        )}
        <Failure error={action.error} />
        <ErrorBoundary key={page}>
          <Suspense fallback={<Loading />}>
            <Loaded query={sessions}>
              {() =>
                route.sessionId && !sessionId ? (
                  <Empty title={`There is no session ${route.sessionId}`}>
                    Choose or start one above. When the demo stops, its last line says how to reopen
                    its work.
                  </Empty>
                ) : (
                  <SessionId value={sessionId ?? ""}>
                    <CurrentPage page={page} sessionId={sessionId} />
                  </SessionId>
                )
              }
            </Loaded>
          </Suspense>
        </ErrorBoundary>
      </main>
    </>
  );
}

function CurrentPage({ page, sessionId: id }: Route): ReactNode {
  if (page === "names") return <NamesPage />;
  if (page === "runtimes") return <RuntimesPage />;
  if (page === "trajectory") return <TrajectoryPage key={id} />;
  if (page === "ask") return <AskPage key={id} />;
  return id ? <NotebookPage key={id} /> : <Welcome />;
}
