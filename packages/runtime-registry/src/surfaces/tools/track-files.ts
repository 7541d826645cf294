import { type FileChanges, FileTracker } from "../../sessions/files/tracker.ts";

/** Notes a folder's files now, and gives the way to ask once what has changed. */
export function trackFiles(folder: string): Promise<() => Promise<FileChanges>> {
  return new FileTracker(
    folder,
    () => [],
    async () => {},
  ).begin();
}
