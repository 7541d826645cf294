import { type ReactNode, useEffect, useState } from "react";
import { Text } from "./text.tsx";

interface ToolCallProps {
  name: string;
  input?: string;
  output?: string;
  /** Each new object opens it. */
  opener?: object | false;
  /** Its badges. */
  children?: ReactNode;
}

/** Draws its text only while it is open. */
export function ToolCall({ name, input, output, opener, children }: ToolCallProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    if (opener) setOpen(true);
  }, [opener]);
  return (
    <details className="tool-call" open={isOpen} onToggle={(e) => setOpen(e.currentTarget.open)}>
      <summary>
        <strong>{name}</strong>
        <code className="clip">{(input || output)?.slice(0, 200)}</code>
        {children}
      </summary>
      {isOpen && input && <Text className="muted">{input}</Text>}
      {isOpen && output && <Text>{output}</Text>}
    </details>
  );
}
