import { type ReactNode, useState } from "react";

/** A place to drop a file, which also opens the file chooser by click or keyboard. */
export function FilePicker(props: { onFile(file: File): void; children: ReactNode }): ReactNode {
  const [isOver, setOver] = useState(false);
  return (
    <label
      className={`file-picker ${isOver ? "over" : ""}`}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        const [file] = event.dataTransfer.files;
        if (file) props.onFile(file);
      }}
    >
      <input
        type="file"
        className="visually-hidden"
        onChange={({ currentTarget: input }) => {
          const file = input.files?.[0];
          if (file) props.onFile(file);
          input.value = "";
        }}
      />
      {props.children}
    </label>
  );
}
