import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { MAX_QUESTION_LENGTH } from "../../limits.ts";
import { api, json } from "../api.ts";
import { useSession } from "../queries.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Empty, Failure, Loaded } from "../ui/feedback.tsx";
import { useKept } from "../ui/kept.ts";
import { QuestionCard } from "./question-card.tsx";

export function AskPage(): ReactNode {
  const { id } = useSession();
  const model = useQuery({ queryKey: ["model"], queryFn: () => json(api.model.$get()) }).data;
  return (
    <div className="stack reading">
      <h1>Ask about the workspace</h1>
      <p className="muted">
        A sub-agent answers. It can list, search and read this session's files, and nothing else.
      </p>
      {model && (
        <p className="notice">
          {model.name ? (
            <span>
              <strong>{model.name}</strong> answers. What it reads is sent to that model.
            </span>
          ) : (
            <span>
              A <strong>keyword searcher</strong> answers. It is not an LLM. Start the demo with{" "}
              <code>--model</code> to use one.
            </span>
          )}
        </p>
      )}
      {id ? (
        <Conversation />
      ) : (
        <Empty title="No session yet">
          Questions are about a session's files. Start one above.
        </Empty>
      )}
    </div>
  );
}

function Conversation(): ReactNode {
  const { id, sessionApi } = useSession();
  const questions = useQuery({
    queryKey: [`notebook/${id}`, "questions"],
    queryFn: () => json(sessionApi.questions.$get()),
  });
  const [action, cancel] = [useAction(), useAction()];
  const [draft, setDraft] = useKept(`question/${id}`, "");
  const isRunning = questions.data?.some((question) => question.running) ?? false;
  const ask = onFields((field) => {
    if (isRunning) return;
    action.mutate(async () => {
      await sessionApi.questions.$post({ json: { text: field("text") } });
      setDraft("");
    });
  });

  return (
    <>
      <form className="row nowrap" onSubmit={ask}>
        <input
          name="text"
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
          aria-label="Question"
          placeholder="Which files mention Saltmere?"
          required
          pattern=".*\S.*"
          autoComplete="off"
          readOnly={isRunning}
          maxLength={MAX_QUESTION_LENGTH}
        />
        <Button text="Ask" type="submit" className="primary" disabled={isRunning} />
        {isRunning && (
          <Button text="Cancel" onClick={cancel.doing(() => sessionApi.questions.cancel.$post())} />
        )}
      </form>
      <Failure error={action.error ?? cancel.error} />
      <Loaded query={questions}>
        {(list) =>
          list.length === 0 ? (
            <Empty title="No questions yet">
              Upload a file on the Notebook page, then ask about it.
            </Empty>
          ) : (
            list
              .toReversed()
              .map((question) => <QuestionCard key={question.seq} question={question} />)
          )
        }
      </Loaded>
    </>
  );
}
