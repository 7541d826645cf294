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
export type RuntimeRegistryErrorCode = z.infer<typeof errorCodeSchema>;

export const discoveredInterpreterSchema = z.object({
  language: notebookLanguageSchema,
  provenance: envProvenanceSchema,
  kind: z.enum(["venv", "uv", "conda", "pixi", "standalone", "remote"]),
  envId: z.string(),
  interpreterPath: z.string(),
  /** Other paths at which the same installation was found. */
  aliases: z.array(z.string()),
  label: z.string(),
  runnable: z.boolean(),
  /** Why it is not runnable. */
  detail: z.string().optional(),
  /** False while everything here was read from files, without starting the interpreter. */
  verified: z.boolean(),
  version: z.string().optional(),
  prefix: z.string().optional(),
  condaEnv: z.string().optional(),
  /** Suggestions that grant nothing. Absent: could not tell. Empty: there are none. */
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
    /** Absent means `active`. */
    status: runtimeBindingStatusSchema.optional(),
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
