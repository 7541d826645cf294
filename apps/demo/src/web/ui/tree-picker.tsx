import { type ReactNode, useRef } from "react";
import { FilePicker } from "./file-picker.tsx";

export interface NamedFile {
  /** The path inside the chosen folder, or else the file's name. */
  name: string;
  file: File;
}

interface TreePickerProps {
  /** What is taken from a folder. A file that is chosen by itself may have any name. */
  names?: RegExp;
  onFiles(files: Promise<NamedFile[]>): void;
  children: ReactNode;
}

async function filesUnder(
  entry: FileSystemEntry,
  names: RegExp,
  isChosen = false,
): Promise<NamedFile[]> {
  if (entry.isFile) {
    if (!isChosen && !names.test(entry.name)) return [];
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: NamedFile[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files;
    for (const child of batch) for (const file of await filesUnder(child, names)) files.push(file);
  }
}

/** Takes files and whole folders. */
export function TreePicker({ names = /^/, onFiles, children }: TreePickerProps): ReactNode {
  // A dropped folder can be opened only through the entries of its drop event.
  const dropped = useRef<FileSystemEntry[]>([]);
  const take = async (files: File[]): Promise<NamedFile[]> => {
    const entries = dropped.current.splice(0);
    if (entries.length > 0)
      return (await Promise.all(entries.map((entry) => filesUnder(entry, names, true)))).flat();
    return files
      .filter((file) => !file.webkitRelativePath || names.test(file.name))
      .map((file) => ({ name: file.webkitRelativePath || file.name, file }));
  };
  return (
    <div
      className="tree-picker"
      onDropCapture={({ dataTransfer: { items } }) => {
        dropped.current = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
      }}
    >
      <FilePicker multiple onFiles={(files) => onFiles(take(files))}>
        {children}
      </FilePicker>
      <FilePicker folder onFiles={(files) => onFiles(take(files))}>
        Choose a folder
      </FilePicker>
    </div>
  );
}
