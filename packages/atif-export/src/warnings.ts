export type WarningCode =
  // An export cut something to fit its `limits`.
  | "messages_truncated"
  | "voice_sessions_truncated"
  | "content_truncated"
  | "arguments_truncated"
  // A value was repaired, or left out.
  | "arguments_unreadable"
  | "call_id_renamed"
  | "usage_adjusted"
  | "number_replaced"
  | "invalid_timestamp"
  // Two turns name one message, and the earlier got it.
  | "message_claimed_twice"
  // A record or file was passed over: a repeat, or one with no message.
  | "record_skipped"
  // A line that is not JSON, or a kind of record that is not known, was passed over.
  | "invalid_line"
  | "unknown_record"
  // The conversation is empty, and `allowEmpty` is set.
  | "placeholder_step"
  // The result became a system step.
  | "result_without_call"
  // An image, clip or file became text.
  | "media_omitted"
  // The totals lack the tokens of a subagent or an earlier turn, or the cost of a model.
  | "subagent_missing"
  | "usage_missing"
  | "price_missing"
  // A Codex fork may repeat its parent's tokens, and the parent's log was not found.
  | "replay_unmarked"
  // Another file has some of the same steps, and they count there.
  | "steps_repeated";

/** Something that was cut, renamed, clamped or skipped on the way to a valid document. */
export interface Warning {
  code: WarningCode;
  message: string;
  /** The input record it concerns, in an export. */
  recordId?: string;
  /** The log line it concerns, counted from 1. In a list of messages, the position in that list. */
  line?: number;
  /** The name of the subagent log that holds `line`. Absent for the main log. */
  file?: string;
  /** How often an unknown kind of record occurred, if more than once. `line` is the first. */
  count?: number;
}

/** Reports a warning about the record or line that the function was made for. */
export type Warn = (code: WarningCode, message: string) => void;
