import type { ReactNode } from "react";
import type { Task } from "../../runtimes.ts";
import { api } from "../api.ts";
import { LANGUAGE_NAMES } from "../format.ts";
import { useNotebook, useRuntimes } from "../queries.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Badge, Empty, Failure, Loaded } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";
import { RuntimeCard } from "./runtime-card.tsx";

const TASK_TONES = { running: "accent", done: "good", failed: "bad" } as const;

export function RuntimesPage({ sessionId }: { sessionId?: string }): ReactNode {
  const query = useRuntimes(sessionId);
  const bindings = useNotebook(sessionId).data?.bindings;
  return (
    <>
      <div className="row">
        <h1>Runtimes</h1>
        <button type="button" className="push" onClick={() => query.refetch()}>
          Search again
        </button>
      </div>
      <p className="muted">
        Found by reading files. None runs until you enable it, and installing needs a grant of its
        own.
      </p>
      <Loaded query={query}>
        {({ runtimes, tasks }) => (
          <>
            <CreateForm />
            {tasks.length > 0 && <Tasks tasks={tasks} />}
            {(["python", "r"] as const).map((language) => {
              const name = LANGUAGE_NAMES[language];
              const found = runtimes.filter((runtime) => runtime.language === language);
              return (
                <section key={language} className="stack" aria-label={name}>
                  <h2>{name}</h2>
                  {found.length === 0 && (
                    <Empty title={`${name} is not installed`}>
                      Install it and search again, or create an environment above.
                    </Empty>
                  )}
                  <ul className="cards">
                    {found.map((runtime) => (
                      <RuntimeCard
                        key={runtime.envId}
                        runtime={runtime}
                        sessionId={sessionId}
                        binding={bindings?.[language]}
                      />
                    ))}
                  </ul>
                </section>
              );
            })}
          </>
        )}
      </Loaded>
    </>
  );
}

function CreateForm(): ReactNode {
  const action = useAction();
  const create = onFields((field, form) => {
    const language = field("language") === "r" ? "r" : "python";
    const packages = field("packages").split(/\s+/).filter(Boolean);
    action.mutate(async () => {
      await api.runtimes.create.$post({ json: { name: field("name"), language, packages } });
      form.reset();
    });
  });
  return (
    <form className="card stack" onSubmit={create} aria-label="Create an environment">
      <div className="row">
        <input
          name="name"
          aria-label="Environment name"
          placeholder="New environment's name"
          required
        />
        <select name="language" aria-label="Language">
          <option value="python">Python</option>
          <option value="r">R</option>
        </select>
        <input
          name="packages"
          aria-label="Extra packages"
          placeholder="Extra packages (optional)"
        />
        <button type="submit">Create</button>
      </div>
      <p className="muted small">
        Needs micromamba. It downloads from conda-forge; R takes about 1.4 GB.
      </p>
      <Failure error={action.error} />
    </form>
  );
}

function Tasks({ tasks }: { tasks: Task[] }): ReactNode {
  return (
    <section className="card" aria-label="Tasks">
      {tasks.map(({ id, title, state, message, log }) => (
        <div key={id} className="task">
          <div className="row" role="status">
            <Badge tone={TASK_TONES[state]}>{state}</Badge>
            <strong>{title}</strong>
            <span className="muted">{message}</span>
          </div>
          {log && (
            <details>
              <summary className="small muted">Log</summary>
              <Text>{log}</Text>
            </details>
          )}
        </div>
      ))}
    </section>
  );
}
