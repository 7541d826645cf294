import { type ReactNode, useState } from "react";

interface FilePickerProps {
  multiple?: boolean;
  folder?: boolean;
  accept?: string;
  onFiles(files: [File, ...File[]]): void;
  children: ReactNode;
}

/** A place to drop files, which also opens the file chooser by click or keyboard. */
export function FilePicker(props: FilePickerProps): ReactNode {
  const [isOver, setOver] = useState(false);
  const take = ([first, ...rest]: Iterable<File>): void => first && props.onFiles([first, ...rest]);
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
        take(event.dataTransfer.files);
      }}
    >
      <input
        type="file"
        multiple={props.multiple}
        accept={props.accept}
        {...(props.folder && { webkitdirectory: "" })}
        className="visually-hidden"
        onChange={({ currentTarget: input }) => {
          take(input.files ?? []);
          input.value = "";
        }}
      />
      {props.children}
    </label>
  );
}
