import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Question } from "../../sessions/questions.ts";
import { json, sessionApi } from "../api.ts";
import { bytes, count } from "../format.ts";
import { Badge, Failure, Loading } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";
import { ToolCall } from "../ui/tool-call.tsx";
import { Citations } from "./citations.tsx";

interface QuestionProps {
  id: string;
  question: Question;
}

export function QuestionCard({ id, question }: QuestionProps): ReactNode {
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
      {running ? <Loading>Reading the workspace…</Loading> : <Answer id={id} question={question} />}
    </article>
  );
}

function statusOf({ result }: Question["calls"][number], running: boolean): ReactNode {
  if (result?.isError) return <Badge tone="bad">failed</Badge>;
  if (result) return <Badge tone="good">done</Badge>;
  return running ? <Badge tone="accent">running</Badge> : <Badge tone="warn">stopped</Badge>;
}

function Answer({ id, question: { seq, answer, model } }: QuestionProps): ReactNode {
  const full = useMutation({
    mutationFn: () => json(sessionApi.answers[":seq"].$get({ param: { id, seq: String(seq) } })),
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
      {answer.citations.length > 0 && <Citations id={id} citations={answer.citations} />}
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
          <button type="button" className="push" onClick={() => full.mutate()}>
            Show the full answer
          </button>
        )}
      </div>
      <Failure error={full.error} />
    </>
  );
}
