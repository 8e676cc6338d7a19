import type { SandboxSpec } from '#core/study/sandbox';
import type { Access } from './access';

/** The same in every sandbox, so that paths written by setup still hold in later runs. */
export const CHECKOUT = '/belay/checkout';
export const HOME = '/belay/home';

export type Mount =
  | { kind: 'bind'; source: string; target: string; writable: boolean }
  /** `lower` stays pristine and writes land in `upper`; `work` is an empty folder beside `upper`. */
  | { kind: 'overlay'; lower: string; upper: string; work: string; target: string };

export type SandboxRequest = {
  /** Run by `sh -c` in CHECKOUT. */
  command: string;
  stdin?: string;
  env?: Record<string, string>;
  /** Must provide CHECKOUT and HOME. */
  mounts: Mount[];
  spec: SandboxSpec;
  /** The values of `spec.secrets`; passed as variables and blanked in all output. */
  secrets: Record<string, string>;
  /** Setup alone gets the network, with the user's registry and proxy settings. */
  setup?: boolean;
  /** A folder under which `spec.caches` are kept. */
  cacheFolder: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Hears stdout and stderr as they arrive, secrets blanked. */
  onOutput?: (text: string) => void;
  /** Hears stdout alone. */
  onStdout?: (text: string) => void;
};

/** A request, with all that any kind of sandbox needs in order to start it. */
export type Plan = Access & {
  request: SandboxRequest;
  /** The launcher, with the services and the command. */
  command: string[];
  /** The ports that the command may use, where it shares the worker's loopback. */
  loopbackPorts: number[];
};

export type CommandResult = {
  /** Null after exit 0; else a phrase such as "exited with 1" or "ran past its 60s timeout". */
  failure: string | null;
  stdout: string;
  /** Stdout and stderr in the order of arrival. */
  output: string;
  /** The command alone, without the start of the sandbox's services. */
  wallMs: number;
};
