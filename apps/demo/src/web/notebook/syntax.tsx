import { pythonLanguage } from "@codemirror/lang-python";
import { StreamLanguage } from "@codemirror/language";
import { r } from "@codemirror/legacy-modes/mode/r";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import type { ReactNode } from "react";
import { Text } from "../ui/text.tsx";

export const LANGUAGES = { python: pythonLanguage, r: StreamLanguage.define(r) };
export type Language = keyof typeof LANGUAGES;

const MAX_HIGHLIGHTED_LENGTH = 20_000;

/** Coloured like the editor, without the weight of an editor for every cell. */
export function Code({ code, language }: { code: string; language: Language }): ReactNode {
  if (code.length > MAX_HIGHLIGHTED_LENGTH) return <Text className="code">{code}</Text>;
  const parts: ReactNode[] = [];
  highlightCode(
    code,
    LANGUAGES[language].parser.parse(code),
    classHighlighter,
    (text, className) =>
      parts.push(
        className ? (
          <span key={parts.length} className={className}>
            {text}
          </span>
        ) : (
          text
        ),
      ),
    () => parts.push("\n"),
  );
  return <pre className="code whole">{parts}</pre>;
}
