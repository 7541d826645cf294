export {
  type ValidateFileOptions,
  validateFile,
  writeTrajectoryFile,
} from "./files.ts";
export { importLogFile, logFilesIn } from "./log-files.ts";
export { readRuns } from "./runs.ts";
