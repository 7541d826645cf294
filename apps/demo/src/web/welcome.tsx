import type { ReactNode } from "react";
import { api, json } from "./api.ts";
import { useRuntimes } from "./queries.ts";
import { hrefOf, navigate } from "./route.ts";
import { useAction } from "./ui/action.ts";
import { Button } from "./ui/button.tsx";
import { Failure, Loaded } from "./ui/feedback.tsx";

const PACKAGES = {
  "notebook-session":
    "Records your work and an agent's, and hands it over with proof that it re-runs.",
  "runtime-registry":
    "Finds every Python and R without running one, and gives each cell a receipt.",
  "notebook-export": "Turns any branch into notebooks that open, re-run and diff clean.",
  "readonly-child": "Answers questions through a sub-agent that can only read.",
  "atif-export": "Writes the whole session, wrong turns included, as an ATIF trajectory.",
  "syllable-walker": "Makes pronounceable names from any text. It names your session.",
};

export function Welcome(): ReactNode {
  return (
    <div className="welcome stack">
      <h1>Analyse, branch, and leave with documents that others can re-run.</h1>
      <p className="muted">A notebook workbench made of six small packages, each usable alone.</p>
      <SampleOffer />
      <ul className="cards">
        {Object.entries(PACKAGES).map(([name, purpose]) => (
          <li key={name} className="card">
            <code>{name}</code>
            <p className="muted">{purpose}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function SampleOffer(): ReactNode {
  const action = useAction();
  const start = (runtime: string): void =>
    action.mutate(async () => {
      const { id } = await json(api.sample.$post({ json: { runtime } }));
      navigate({ page: "notebook", sessionId: id });
    });
  return (
    <Loaded query={useRuntimes()}>
      {({ runtimes, suggested }) => {
        const python = runtimes.find((runtime) => runtime.envId === suggested);
        if (!python) {
          return (
            <p className="notice warn">
              No Python was found outside your projects. Install Python 3.8 or newer and reload, or
              choose one under Runtimes.
            </p>
          );
        }
        return (
          <div className="offer">
            <Button
              text={
                action.isPending
                  ? "Running the sample…"
                  : `${python.enabled ? "Run" : `Enable Python ${python.version ?? ""} and run`} the sample session`
              }
              className="primary large"
              disabled={action.isPending}
              onClick={() => start(python.envId)}
            />
            <p className="muted small">
              This runs <code>{python.interpreterPath}</code>. No interpreter runs until you enable
              it. <a href={hrefOf({ page: "runtimes" })}>Choose another</a>
            </p>
            <Failure error={action.error} />
          </div>
        );
      }}
    </Loaded>
  );
}
