import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Question } from "../../sessions/questions.ts";
import { json } from "../api.ts";
import { bytes, count } from "../format.ts";
import { useSession } from "../queries.ts";
import { Button } from "../ui/button.tsx";
import { Badge, Failure, Loading } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";
import { ToolCall } from "../ui/tool-call.tsx";
import { Citations } from "./citations.tsx";

export function QuestionCard({ question }: { question: Question }): ReactNode {
  const { text, calls, running, retry } = question;
  return (
    <article className="card stack">
      <h2>{text}</h2>
      {calls.length > 0 && (
        <div>
          {calls.map((call, at) => (
            <ToolCall key={at} name={call.name} input={call.input} output={call.result?.text}>
              {statusOf(call, running)}
            </ToolCall>
          ))}
        </div>
      )}
      {retry && (
        <p className="notice warn" role="status">
          {`Waiting ${Math.ceil(retry.waitMs / 1000)} s to ask the model again. It said: ${retry.reason}`}
        </p>
      )}
      {running ? <Loading>Reading the workspace…</Loading> : <Answer {...question} />}
    </article>
  );
}

function statusOf({ result }: Question["calls"][number], running: boolean): ReactNode {
  if (result?.isError) return <Badge tone="bad">failed</Badge>;
  if (result) return <Badge tone="good">done</Badge>;
  return running ? <Badge tone="accent">running</Badge> : <Badge tone="warn">stopped</Badge>;
}

function Answer({ seq, answer, model }: Question): ReactNode {
  const { sessionApi } = useSession();
  const full = useMutation({
    mutationFn: () => json(sessionApi.answers[":seq"].$get({ param: { seq: String(seq) } })),
  });
  if (!answer) return <p className="notice warn">The demo stopped before this was answered.</p>;
  if (answer.code === "aborted") return <p className="notice warn">Cancelled.</p>;
  if (!answer.ok) return <p className="notice bad">No answer. {answer.error}</p>;

  const { inputTokens, outputTokens, estimated } = answer.usage;
  const isCapped = answer.truncated && !full.data;
  return (
    <>
      {full.data && answer.limitReached && (
        <p className="notice warn">
          Limit reached ({answer.limitReached}): these findings may be incomplete.
        </p>
      )}
      <Text className="whole">{full.data?.text ?? answer.prose}</Text>
      {answer.citations.length > 0 && <Citations citations={answer.citations} />}
      <div className="row small muted">
        <Badge>{model ?? "Keyword searcher, not an LLM"}</Badge>
        {model && (
          <span>{`${estimated ? "about " : ""}${count(inputTokens + outputTokens, "token")}`}</span>
        )}
        <span>
          {isCapped && `${bytes(answer.bytesShown)} of `}
          {bytes(answer.bytesTotal)}
        </span>
        {isCapped && (
          <Button text="Show the full answer" className="push" onClick={() => full.mutate()} />
        )}
      </div>
      <Failure error={full.error} />
    </>
  );
}
