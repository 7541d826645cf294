import type { Journal } from "../journal/journal.ts";
import type { SessionState } from "../session/session-state.ts";
import type { StateStore } from "../state/store.ts";
import type { Catalog } from "./catalog.ts";
import type { RegistryEvent } from "./events.ts";
import type { Launcher } from "./launcher.ts";
import type { Leases } from "./leases.ts";
import type { OpenRegistryOptions } from "./options.ts";

/** The parts of one open registry. */
export interface Context {
  options: OpenRegistryOptions;
  store: StateStore;
  catalog: Catalog;
  launcher: Launcher;
  journal: Journal;
  leases: Leases;
  sessions: Set<SessionState>;
  emit(event: RegistryEvent): void;
}
