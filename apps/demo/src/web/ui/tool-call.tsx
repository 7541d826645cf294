import type { ReactNode } from "react";
import { Badge, type Tone } from "./feedback.tsx";
import { Text } from "./text.tsx";

interface ToolCallProps {
  name: string;
  input: string;
  output?: string;
  status?: { tone: Tone; text: string };
}

export function ToolCall({ name, input, output, status }: ToolCallProps): ReactNode {
  return (
    <details className="tool-call">
      <summary>
        <strong>{name}</strong>
        <code className="clip">{input.slice(0, 200)}</code>
        {status && <Badge tone={status.tone}>{status.text}</Badge>}
      </summary>
      <Text className="muted">{input}</Text>
      {output !== undefined && <Text>{output}</Text>}
    </details>
  );
}
