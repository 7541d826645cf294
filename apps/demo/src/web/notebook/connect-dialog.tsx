import { type ReactNode, useState } from "react";
import { authorization } from "../api.ts";
import { useSession } from "../queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";

export function ConnectDialog({ onClose }: { onClose(): void }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const url = `${location.origin}/api/sessions/${useSession().id}/mcp`;
  const server = { type: "http", url, headers: { Authorization: authorization() } };
  const settings = JSON.stringify({ mcpServers: { benchwork: server } }, undefined, 2);
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(settings).then(() => setCopied(true));
  return (
    <Dialog
      title="Connect your own agent"
      closeLabel="Close"
      onClose={onClose}
      actions={<Button text={isCopied ? "Copied" : "Copy"} className="primary" onClick={copy} />}
    >
      <p>
        Put this in the MCP settings of your coding agent. Its cells and notes then appear here.
      </p>
      <pre>{settings}</pre>
      <p className="muted small">
        The token is new at each launch, and opens the whole demo. Add <code>?name=…</code> to the
        address to choose the name on its cells.
      </p>
    </Dialog>
  );
}
