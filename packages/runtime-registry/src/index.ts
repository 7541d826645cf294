export {
  type DiscoverInterpretersOptions,
  type DiscoveryDiagnostic,
  discoverInterpreters,
} from "./discovery/discover.ts";
export { isRemote } from "./discovery/remote/address.ts";
export type { ServerOptions } from "./discovery/remote/servers.ts";
export type { InstallResult, PackageChange } from "./environments/change.ts";
export type { Progress, WorkOptions } from "./environments/job.ts";
export type { CreateOptions, EnvironmentResult } from "./environments/managed.ts";
export type { PackageSource, PackageSources } from "./environments/sources/sources.ts";
export { splitPackageList } from "./environments/specs.ts";
export { RuntimeRegistryError } from "./errors.ts";
export type { AuthorizeOptions, ListedInterpreter, ListOptions } from "./grants/grants.ts";
export type {
  CellOptions,
  CellResult,
  Kernel,
  KernelLaunch,
  StartKernel,
} from "./kernels/contract.ts";
export { defaultRoot } from "./machine/default-root.ts";
export { createFileStore } from "./machine/file-store.ts";
export type { FileSystem } from "./machine/file-system.ts";
export { takeLock } from "./machine/lock.ts";
export type { MachineOptions } from "./machine/machine.ts";
export { createMemoryStore, type StateStore } from "./machine/store.ts";
export {
  type DisableOptions,
  type Disabling,
  type OpenRegistryOptions,
  openRegistry,
  type Registry,
  type SessionOptions,
} from "./registry.ts";
export type { ConfinementOptions, SandboxOptions } from "./sessions/confinement.ts";
export type { RegistryEvent } from "./sessions/events.ts";
export type { FileChanges } from "./sessions/files/tracker.ts";
export type { AgentHandle, RunOptions, RunResult, Session } from "./sessions/session.ts";
export type { SavedFile } from "./sessions/snapshots/files.ts";
export type { RestoreResult, Snapshot, SnapshotResult } from "./sessions/snapshots/snapshots.ts";
export type { CellEffects, Variable } from "./shapes/inspection.ts";
export type { JupyterOutput, MimeBundle } from "./shapes/jupyter.ts";
export { isEnvEnabled, packageToolFor } from "./shapes/policy.ts";
export type {
  CellOutput,
  Confinement,
  DiscoveredInterpreter,
  EnvPackage,
  EnvProvenance,
  NotebookLanguage,
  NotebookRuntimeBinding,
  NotebookRuntimeBindings,
  NotebookRuntimeListing,
  RuntimeBindingOperationResult,
  RuntimeBindingStatus,
  RuntimeBindingUnavailableReason,
  RuntimeEnablement,
  RuntimeRegistryErrorCode,
  RuntimeSource,
  RuntimeTargetReceipt,
  RuntimeUsage,
} from "./shapes/schemas.ts";
