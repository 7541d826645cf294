import type { ReactNode } from "react";
import type { Runtime, Task } from "../../runtimes.ts";
import { api, queryClient } from "../api.ts";
import { LANGUAGE_NAMES } from "../format.ts";
import { useNotebook, useRuntimes, useSession } from "../queries.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Empty, Failure, Loaded } from "../ui/feedback.tsx";
import { AddForm } from "./add-form.tsx";
import { PackageField } from "./package-field.tsx";
import { RuntimeCard } from "./runtime-card.tsx";
import { ServerForm } from "./server-form.tsx";
import { SourceList } from "./source-list.tsx";
import { TaskStatus } from "./task-status.tsx";
import "./runtimes.css";

/** What the user added or made comes before what merely lies on the machine. */
const rankOf = ({ kind, provenance }: Runtime): number =>
  [
    kind === "remote",
    provenance !== "user-own",
    kind !== "standalone" && kind !== "conda",
    true,
  ].indexOf(true);

const hasNoCard = ({ action, state }: Task): boolean =>
  action === "create" || (action === "remove" && state === "done");

export function RuntimesPage(): ReactNode {
  const query = useRuntimes(useSession().id || undefined);
  const bindings = useNotebook().data?.bindings;
  return (
    <>
      <div className="row">
        <h1>Runtimes</h1>
        <Button
          text="Search again"
          className="push"
          onClick={() => queryClient.invalidateQueries({ queryKey: ["runtimes"] })}
        />
      </div>
      <p className="muted">
        Found by reading files, and by asking the servers that you add. None runs until you enable
        it, and nothing is installed into one of yours until you allow that.
      </p>
      <Loaded query={query}>
        {({ runtimes, tasks, addedPaths, servers, startFolder }) => (
          <>
            <div className="cards">
              <AddForm addedPaths={addedPaths} startFolder={startFolder} />
              <CreateForm tasks={tasks.filter(hasNoCard)} />
              <ServerForm servers={servers} />
            </div>
            {(["python", "r"] as const).map((language) => {
              const name = LANGUAGE_NAMES[language];
              const found = runtimes
                .filter((runtime) => runtime.language === language)
                .sort((a, b) => rankOf(a) - rankOf(b));
              return (
                <section key={language} className="stack" aria-label={name}>
                  <h2>{name}</h2>
                  {found.length === 0 && (
                    <Empty title={`No ${name} was found`}>
                      Install it and search again, or create an environment above.
                    </Empty>
                  )}
                  <ul className="cards">
                    {found.map((runtime) => (
                      <RuntimeCard
                        key={runtime.envId}
                        runtime={runtime}
                        binding={bindings?.[language]}
                        tasks={tasks.filter(
                          (task) => task.runtime === runtime.envId && !hasNoCard(task),
                        )}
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

function CreateForm({ tasks }: { tasks: Task[] }): ReactNode {
  const action = useAction();
  // The fields keep their text, so that a refused request can be corrected.
  const create = onFields((field) => {
    const language = field("language") === "r" ? "r" : "python";
    const json = { name: field("name"), language, packages: field("packages") } as const;
    action.mutate(() => api.runtimes.create.$post({ json }));
  });
  return (
    <form className="card stack" onSubmit={create} aria-label="Create an environment">
      <h2>Create an environment</h2>
      <div className="row nowrap">
        <input name="name" aria-label="Environment name" placeholder="Name" required />
        <select name="language" aria-label="Language">
          <option value="python">Python</option>
          <option value="r">R</option>
        </select>
      </div>
      <div className="row nowrap">
        <PackageField aria-label="Extra packages" placeholder="Extra packages (optional)" />
        <Button text="Create" type="submit" />
      </div>
      <Failure error={action.error} />
      <TaskStatus tasks={tasks} />
      <div>
        <SourceList />
        <p className="muted small">
          Extra packages keep to your own Python index too. Needs micromamba; R takes about 1.4 GB.
        </p>
      </div>
    </form>
  );
}
