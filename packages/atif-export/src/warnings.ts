export type WarningCode =
  | "messages_truncated"
  | "voice_sessions_truncated"
  | "content_truncated"
  | "arguments_truncated"
  | "arguments_unreadable"
  | "call_id_renamed"
  | "usage_adjusted"
  | "usage_missing"
  | "number_replaced"
  | "message_claimed_twice"
  | "record_skipped"
  | "placeholder_step"
  | "invalid_line"
  | "unknown_record"
  | "invalid_timestamp"
  | "result_without_call"
  | "media_omitted"
  | "subagent_missing"
  | "replay_unmarked"
  | "steps_repeated"
  | "price_missing";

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
