import { type ReactNode, useState } from "react";
import { Failure, Loading } from "../ui/feedback.tsx";
import { FilePicker } from "../ui/file-picker.tsx";
import { type Patch, post, useList, useWorkbenchAction } from "./client.ts";

/** The workbench takes 20 MiB, and JSON's escapes need some of that. */
const MAX_TEXT_BYTES = 10 * 2 ** 20;
const ALPHABETS = ["latin", "cyrillic", "greek"] as const;

async function readText(file: File): Promise<string> {
  if (file.size > MAX_TEXT_BYTES)
    throw new Error(`${file.name} is over ${MAX_TEXT_BYTES / 2 ** 20} MiB.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8 and try again.`);
  }
}

export function TextPicker({ patch, runId }: { patch: Patch; runId: string | null }): ReactNode {
  const runs = useList("runs");
  const [alphabet, setAlphabet] = useState<(typeof ALPHABETS)[number]>("latin");
  const { mutate, error, isPending } = useWorkbenchAction();
  const load = (run_id: string): Promise<unknown> => post("load-corpus", { patch, run_id });
  const upload = (file: File): void =>
    mutate(async () => {
      const text = await readText(file);
      await load(
        (await post("build-run", { text, alphabet, label: file.name.slice(0, 200) })).run_id,
      );
    });
  return (
    <>
      <div className="row text-picker">
        <select
          aria-label="Text"
          value={runId ?? ""}
          onChange={({ target: { value } }) => mutate(() => load(value))}
        >
          <option value="" disabled>
            Pick a text
          </option>
          {runs.data?.runs.map(({ run_id, label }) => (
            <option key={run_id} value={run_id}>
              {label ?? run_id}
            </option>
          ))}
        </select>
        <FilePicker onFiles={([file]) => upload(file)}>Upload a text</FilePicker>
        <select
          aria-label="Alphabet of an upload"
          onChange={({ target }) => setAlphabet(target.value as typeof alphabet)}
        >
          {ALPHABETS.map((name) => (
            <option key={name} value={name}>
              in {name} letters
            </option>
          ))}
        </select>
      </div>
      {isPending && <Loading>Reading the text…</Loading>}
      <Failure error={error ?? runs.error} />
    </>
  );
}
