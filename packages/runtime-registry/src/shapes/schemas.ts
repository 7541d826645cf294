import * as z from "zod";

export const notebookLanguageSchema = z.enum(["python", "r"]);
export type NotebookLanguage = z.infer<typeof notebookLanguageSchema>;

export const envProvenanceSchema = z.enum(["app-managed", "agent-created", "user-own"]);
export type EnvProvenance = z.infer<typeof envProvenanceSchema>;

export const runtimeSourceSchema = z.enum(["managed", "external"]);
export type RuntimeSource = z.infer<typeof runtimeSourceSchema>;

const errorCodeSchema = z.enum([
  "ABORTED",
  "CELL_TOO_LARGE",
  "ENV_EXISTS",
  "ENV_IN_USE",
  "ENV_NOT_REMOVABLE",
  "EXTERNALLY_MANAGED",
  "INSTALL_FAILED",
  "INSTALL_INTERRUPTED",
  "INSTALL_NOT_AUTHORIZED",
  "INSTALLER_UNAVAILABLE",
  "INVALID_ARGUMENT",
  "INVALID_ENV_NAME",
  "INVALID_LIBRARY",
  "INVALID_PACKAGE_SPEC",
  "KERNEL_UNAVAILABLE",
  "PROTECTED_PACKAGE",
  "REGISTRY_CLOSED",
  "REMOTE_UNSUPPORTED",
  "RUNTIME_ALREADY_BOUND",
  "RUNTIME_BINDING_UNAVAILABLE",
  "RUNTIME_NOT_CHOSEN",
  "RUNTIME_NOT_ENABLED",
  "RUNTIME_NOT_FOUND",
  "RUNTIME_NOT_RUNNABLE",
  "RUNTIME_RECOVERY_BLOCKED",
  "RUNTIME_REPAIR_REQUIRED",
  "RUNTIME_SESSION_UNAVAILABLE",
  "RUNTIME_TARGET_CHANGED",
  "SOURCE_UNUSABLE",
  "SANDBOX_LOSES_STATE",
  "SANDBOX_UNAVAILABLE",
  "SNAPSHOT_DAMAGED",
  "SNAPSHOT_FAILED",
  "SNAPSHOT_INCOMPATIBLE",
  "SNAPSHOT_NOT_FOUND",
  "SNAPSHOT_TOO_LARGE",
  "SNAPSHOT_UNSUPPORTED",
  "SNAPSHOT_UNTRUSTED",
  "STATE_UNREADABLE",
  "STATE_UNWRITABLE",
  "SYSTEM_ERROR",
  "UNINSTALL_NOT_ALLOWED",
  "WORKSPACE_TOO_LARGE",
]);
/**
 * - `RUNTIME_NOT_FOUND`, `RUNTIME_NOT_RUNNABLE`: nothing is there; it is there but broken.
 * - `RUNTIME_NOT_ENABLED`: it is off, or none is chosen and the default is off or not built.
 * - `RUNTIME_NOT_CHOSEN`: an agent's first cell found several runtimes, and none to prefer.
 * - `RUNTIME_ALREADY_BOUND`: the session has another runtime for the language.
 * - `RUNTIME_BINDING_UNAVAILABLE`: the session's runtime has been disabled, or is gone.
 * - `RUNTIME_TARGET_CHANGED`: the session switched while the request waited.
 * - `RUNTIME_SESSION_UNAVAILABLE`, `REGISTRY_CLOSED`: it is closed, or its choices cannot be read.
 * - `RUNTIME_REPAIR_REQUIRED`: an install or a rebuild broke off.
 * - `RUNTIME_RECOVERY_BLOCKED`: an installer may still be writing, or the journal is unreadable.
 * - `INSTALL_NOT_AUTHORIZED`, `EXTERNALLY_MANAGED`: the user has not allowed installs; the system does not.
 * - `INVALID_LIBRARY`: R's library is not a writable personal one in `.libPaths()`.
 * - `UNINSTALL_NOT_ALLOWED`, `PROTECTED_PACKAGE`: the runtime is the user's own, or the change would
 *   touch the interpreter, pip or packages that were not named.
 * - `INVALID_PACKAGE_SPEC`: not a name with optional extras and version, or over 200 characters, or one of over 500.
 * - `INSTALLER_UNAVAILABLE`, `INSTALL_FAILED`, `INSTALL_INTERRUPTED`: no micromamba or pip; it failed; it was killed.
 * - `SOURCE_UNUSABLE`: an index or a channel in the user's settings cannot be used.
 * - `INVALID_ENV_NAME`, `ENV_EXISTS`, `ENV_IN_USE`, `ENV_NOT_REMOVABLE`: about a managed environment.
 * - `KERNEL_UNAVAILABLE`, `CELL_TOO_LARGE`: the cell was not run.
 * - `SANDBOX_UNAVAILABLE`, `SANDBOX_LOSES_STATE`: it cannot be had; a variable cannot move into it.
 * - `REMOTE_UNSUPPORTED`, `WORKSPACE_TOO_LARGE`: it cannot be done on a server; too much to copy there.
 * - `SNAPSHOT_...`: see docs/snapshots.md.
 * - `STATE_UNREADABLE`, `STATE_UNWRITABLE`: the stored document was left as it is.
 * - `INVALID_ARGUMENT`, `ABORTED`, `SYSTEM_ERROR`: a wrong call; the signal fired first; anything else.
 */
export type RuntimeRegistryErrorCode = z.infer<typeof errorCodeSchema>;

export const discoveredInterpreterSchema = z.object({
  language: notebookLanguageSchema,
  /** `app-managed`: a default environment. `agent-created`: a named one. `user-own`: any other. */
  provenance: envProvenanceSchema,
  kind: z.enum(["venv", "uv", "conda", "pixi", "standalone", "remote"]),
  /**
   * Its identity. For a venv or conda's Python that is the real prefix plus `bin/python`; for another
   * Python, the program's real path; for R, its real home plus `bin/R`; on a server, the address plus
   * `/kernelspecs/NAME`.
   */
  envId: z.string(),
  /** The file that is started. */
  interpreterPath: z.string(),
  /** Other paths at which the same installation was found. */
  aliases: z.array(z.string()),
  label: z.string(),
  runnable: z.boolean(),
  /** Why it is not runnable. */
  detail: z.string().optional(),
  /** False while everything here was read from files, without starting the interpreter. */
  verified: z.boolean(),
  /** It may be only `X.Y`, or absent, until it is verified. */
  version: z.string().optional(),
  /** The environment's folder. */
  prefix: z.string().optional(),
  /** A conda environment's name. */
  condaEnv: z.string().optional(),
  /** The libraries that the user could authorize. Absent until it is verified. */
  personalRLibraries: z.array(z.string()).optional(),
});
export type DiscoveredInterpreter = z.infer<typeof discoveredInterpreterSchema>;

export const envPackageSchema = z.object({
  name: z.string(),
  version: z.string(),
  build: z.string().optional(),
  channel: z.string().optional(),
});
export type EnvPackage = z.infer<typeof envPackageSchema>;

export const runtimeEnablementSchema = z.object({
  enabled: z.record(z.string(), z.boolean()),
  installAuthorized: z.record(z.string(), z.boolean()),
  installLibraries: z.record(z.string(), z.string()).optional(),
});
export type RuntimeEnablement = z.infer<typeof runtimeEnablementSchema>;

const count = z.int().nonnegative();
export const runtimeUsageSchema = z.object({ running: count, idle: count, dormant: count });
/** How many open sessions are `running` a cell, `idle` with a kernel, or `dormant` without one. */
export type RuntimeUsage = z.infer<typeof runtimeUsageSchema>;

export const runtimeBindingStatusSchema = z.enum(["active", "revoking", "unavailable"]);
export type RuntimeBindingStatus = z.infer<typeof runtimeBindingStatusSchema>;

export const runtimeBindingUnavailableReasonSchema = z.enum([
  "disabled",
  "missing",
  "repair-required",
]);
export type RuntimeBindingUnavailableReason = z.infer<typeof runtimeBindingUnavailableReasonSchema>;

export const notebookRuntimeBindingSchema = z
  .object({
    language: notebookLanguageSchema,
    runtimeId: z.string(),
    source: runtimeSourceSchema,
    provenance: envProvenanceSchema,
    interpreterPath: z.string(),
    label: z.string(),
    version: z.string().optional(),
    /** Absent means `active`. `revoking`: it was disabled during a cell, which may still finish. */
    status: runtimeBindingStatusSchema.optional(),
    /** `disabled` and `missing` last until the next `bind` or `switch`, or until the session is reopened. */
    reason: runtimeBindingUnavailableReasonSchema.optional(),
  })
  .refine(({ source, provenance }) => (source === "external") === (provenance === "user-own"), {
    path: ["source"],
    error: "source is external exactly when provenance is user-own",
  })
  .refine(({ status, reason }) => reason === undefined || status === "unavailable", {
    path: ["reason"],
    error: "only an unavailable binding has a reason",
  });
export type NotebookRuntimeBinding = z.infer<typeof notebookRuntimeBindingSchema>;

export const notebookRuntimeBindingsSchema = z.object({
  python: notebookRuntimeBindingSchema.optional(),
  r: notebookRuntimeBindingSchema.optional(),
});
export type NotebookRuntimeBindings = z.infer<typeof notebookRuntimeBindingsSchema>;

export const notebookRuntimeListingSchema = notebookRuntimeBindingSchema.safeExtend({
  runnable: z.boolean(),
  bound: z.boolean(),
  detail: z.string().optional(),
});
export type NotebookRuntimeListing = z.infer<typeof notebookRuntimeListingSchema>;

const confinementSchema = z.object({
  sandbox: z.boolean(),
  network: z.boolean(),
  memoryMiB: z.number().optional(),
});
export type Confinement = z.infer<typeof confinementSchema>;

export const runtimeTargetReceiptSchema = z.discriminatedUnion("selection", [
  z.object({
    language: notebookLanguageSchema,
    /** `implicit-default`: the session had chosen none, so the managed default was used. */
    selection: z.enum(["implicit-default", "explicit-binding"]),
    runtimeSource: runtimeSourceSchema,
    runtimeId: z.string(),
    label: z.string(),
    /** What the cell ran under. Absent from a refusal and from an install. */
    confinement: confinementSchema.optional(),
    environmentName: z.string().optional(),
    prefix: z.string().optional(),
  }),
  z.strictObject({ language: notebookLanguageSchema, selection: z.literal("unresolved") }),
]);
/** Where a cell or an install went, or would have gone. `unresolved`: no runtime applies. */
export type RuntimeTargetReceipt = z.infer<typeof runtimeTargetReceiptSchema>;

export const runtimeBindingOperationResultSchema = z.union([
  z.object({
    ok: z.literal(true).default(true),
    bound: notebookRuntimeBindingSchema,
    bindings: notebookRuntimeBindingsSchema,
  }),
  z.object({
    ok: z.literal(false),
    code: errorCodeSchema,
    error: z.string(),
    /** True when the new binding is in force but could not be saved. */
    bindingChanged: z.boolean(),
    bindings: notebookRuntimeBindingsSchema,
    target: runtimeTargetReceiptSchema,
  }),
]);
export type RuntimeBindingOperationResult = z.infer<typeof runtimeBindingOperationResultSchema>;

export const cellOutputSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("stream"), name: z.enum(["stdout", "stderr"]), text: z.string() }),
  z.object({ type: z.literal("result"), text: z.string(), html: z.string().optional() }),
  z.object({
    type: z.literal("figure"),
    mimeType: z.enum(["image/png", "image/svg+xml"]),
    /** As in a notebook file: base64 for PNG, the text itself for SVG. */
    data: z.string(),
  }),
  z.object({
    type: z.literal("error"),
    name: z.string(),
    message: z.string(),
    traceback: z.array(z.string()),
  }),
]);
export type CellOutput = z.infer<typeof cellOutputSchema>;
