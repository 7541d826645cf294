import type { StartKernel } from "../kernel/contract.ts";
import type { MachineOptions, Variables } from "../machine/machine.ts";
import type { NotebookLanguage } from "../shapes/schemas.ts";
import type { StateStore } from "../state/store.ts";

export interface OpenRegistryOptions {
  /** The directory for managed environments and, by default, the state. Made on first write. */
  root: string;
  /** Default: JSON files in `<root>/state`. */
  store?: StateStore;
  /** Needed to run cells: the `/kernel` entry's function, or your own. */
  startKernel?: StartKernel;
  /** The path of micromamba. Default: the first on PATH. */
  micromamba?: string;
  /** Default: conda-forge. */
  condaChannels?: string[];
  /** Default: pip's own. `false` uses no index. */
  pipIndexUrl?: string | false;
  /** Directories or pages of wheels. */
  pipFindLinks?: string[];
  /** Default: CRAN's cloud mirror. */
  cranRepository?: string;
  /** The conda specs that every new environment of a language starts from. */
  defaultPackages?: Partial<Record<NotebookLanguage, string[]>>;
  /** Build a default environment when a session first needs it. Default: false. */
  buildDefaults?: boolean;
  /** Variables for kernels, probes and installers, which inherit only a short list of the host's. */
  childEnv?: Variables;
  machine?: MachineOptions;
}
