export {
  importLogFile,
  type ValidateFileOptions,
  validateFile,
  writeTrajectoryFile,
} from "./files.ts";
