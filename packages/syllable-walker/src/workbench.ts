export { createDirectoryStorage } from "./storage/directory.ts";
export { createMemoryStorage } from "./storage/memory.ts";
export type { WorkbenchStorage } from "./storage/storage.ts";
export { createWorkbenchApp } from "./workbench/app.ts";
export type { WorkbenchRequest, WorkbenchRoute } from "./workbench/requests.ts";
export type { WorkbenchFailure, WorkbenchResponse } from "./workbench/responses.ts";
export {
  type CreateWorkbenchOptions,
  createWorkbench,
  type Workbench,
} from "./workbench/workbench.ts";
