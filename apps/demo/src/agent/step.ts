import type { Session } from "../session/session.ts";
import type { AgentMark, ToolCall, TurnBody } from "../store/records.ts";

/** One reply of an agent. It is on record before its calls run, and again as each one ends. */
export class Step {
  readonly #session: Session;
  readonly #mark: AgentMark;
  readonly #turn: TurnBody;
  readonly #calls: Map<string, ToolCall>;

  private constructor(session: Session, mark: AgentMark, turn: TurnBody) {
    this.#session = session;
    this.#mark = mark;
    // A model may reuse an id in a later reply, but the trajectory's ids must all differ.
    const calls = turn.calls.map((call, at) => ({ ...call, id: `step-${mark.step}-${at}` }));
    this.#calls = new Map(turn.calls.map(({ id }, at) => [id, calls[at] as ToolCall]));
    this.#turn = { ...turn, calls };
  }

  static async begin(session: Session, name: string, text: string, turn: TurnBody): Promise<Step> {
    const seq = await session.store.addMessage(session.branchId, {
      kind: "step",
      text,
      agent: { name },
    });
    const step = new Step(session, { name, step: seq }, turn);
    await step.#save();
    return step;
  }

  /** Credits work to one of this step's calls or, without an id, to the step itself. */
  markOf(callId?: string): AgentMark {
    return { ...this.#mark, call: this.#calls.get(callId ?? "")?.id };
  }

  async finish(
    callId: string,
    { text, isError }: { text: string; isError: boolean },
  ): Promise<void> {
    const call = this.#calls.get(callId);
    if (!call || call.result) return;
    call.result = { text, isError };
    await this.#save();
  }

  async #save(): Promise<void> {
    const { store, backlog, announce } = this.#session;
    await backlog.save(() => store.saveTurn(this.#mark.step, this.#turn));
    announce("notebook");
  }
}
