import { LRUCache } from 'lru-cache';
import type { AgentCommand } from '#core/agents/presets';
import { readReport } from '#core/agents/report';
import { Outage } from '#core/errors';
import type { Reply } from '#core/models/completion';
import type { Role } from '#core/models/price';
import { type CommandSpec, combineSandboxes, type SandboxSpec } from '#core/study/sandbox';
import type { TargetSpec } from '#core/study/target';
import { toMs } from '#core/study/units';
import type { Base } from '#core/tree/base';
import { settle } from '#store/calls';
import type { MachineLease } from '#store/lease';
import { revealSecrets } from '#store/secrets';
import { type GatewayUsage, openGateway } from './models/gateway';
import type { ChatRequest } from './models/models';
import type { Tools } from './tools';
import type { Command, Tree, Workspace } from './workspace/types';
import { openWorkspace } from './workspace/workspace';

/** `timeoutMs` holds where the command sets no timeout of its own. */
type Extras = Pick<Command, 'timeoutMs' | 'stdin' | 'env' | 'files' | 'mounts'> & {
  /** Keeps the output from the live log. */
  quiet?: boolean;
  /** Hears stdout with what has been used so far, until a model call fails: what follows that is no answer. */
  onStdout?(text: string, used: Used): void;
};
/** `usd` leaves out the `unpriced` calls. */
type ModelUse = { usd: number; tokens: number; calls: number; unpriced: number };
export type Used = ModelUse & { ms: number };

const NO_USE: ModelUse = { usd: 0, tokens: 0, calls: 0, unpriced: 0 };

function useIn({ usd, tokens, calls, unpriced }: GatewayUsage): ModelUse {
  return { usd, tokens: tokens.input + tokens.output, calls, unpriced };
}

/** Runs a study's commands and model calls for one step or errand, with their secrets and within its cap. */
export type Runner = {
  workspace: Workspace;
  signal: AbortSignal;
  onOutput(text: string): void;
  /** Dollars spent through this runner so far. */
  readonly usd: number;
  run(
    tree: Tree,
    spec: CommandSpec,
    extras: Extras,
  ): Promise<Awaited<ReturnType<Workspace['run']>> & { use: ModelUse }>;
  edit(tree: Tree, spec: CommandSpec, extras: Extras): ReturnType<Workspace['edit']>;
  chat(
    request: Pick<ChatRequest, 'model' | 'messages' | 'role' | 'key' | 'fresh' | 'onRead'> & {
      signal?: AbortSignal;
    },
  ): Promise<Reply>;
};

export type RunnerOptions = Pick<Runner, 'workspace' | 'signal' | 'onOutput'> &
  Pick<ChatRequest, 'studyId' | 'closing'> & {
    /** The study's own `sandbox` block. */
    shared?: SandboxSpec;
  };

/** Opening one reads the list of the target's files, which is too slow to do for every step. */
const openWorkspaces = new LRUCache<string, Workspace>({
  max: 16,
  ttl: 600_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

export async function workspaceFor(
  { store, blobs, folder }: Tools,
  base: Base,
  { target, sandbox = {} }: { target: TargetSpec; sandbox?: SandboxSpec },
): Promise<Workspace> {
  const secrets = await revealSecrets(store, sandbox.secrets);
  const key = JSON.stringify([folder, base, target, sandbox, secrets]);
  const workspace =
    openWorkspaces.get(key) ?? openWorkspace({ folder, base, target, sandbox, secrets, blobs });
  openWorkspaces.set(key, workspace);
  return workspace;
}

export function openRunner({ store, models }: Tools, options: RunnerOptions): Runner {
  const { workspace, signal, onOutput, studyId, closing, shared } = options;
  let usd = 0;

  async function execute<Result>(
    spec: CommandSpec,
    { quiet, onStdout, ...extras }: Extras,
    role: Role,
    start: (command: Command) => Promise<Result>,
  ): Promise<Result & { use: ModelUse }> {
    const sandbox = combineSandboxes(shared, spec.sandbox);
    const command: Command = {
      ...extras,
      ...{ signal, sandbox },
      onOutput: quiet ? undefined : onOutput,
      run: spec.run,
      secrets: await revealSecrets(store, sandbox.secrets),
      timeoutMs: spec.timeout === undefined ? extras.timeoutMs : toMs(spec.timeout),
    };
    const started = performance.now();
    const hear = (text: string, use: ModelUse): void =>
      onStdout?.(text, { ...use, ms: performance.now() - started });
    if (!sandbox.model)
      return { ...(await start({ ...command, onStdout: (text) => hear(text, NO_USE) })), use: NO_USE };

    const gateway = await openGateway({ models, studyId, model: sandbox.model, role, closing });
    const result = await start({
      ...command,
      onStdout: (text) => gateway.usage().failure ?? hear(text, useIn(gateway.usage())),
      env: { ...gateway.env, ...command.env },
      sandbox: combineSandboxes(sandbox, { ports: [gateway.port] }),
    }).finally(() => gateway.close());
    const usage = gateway.usage();
    usd += usage.usd;
    if (usage.failure) throw usage.failure;
    return { ...result, use: useIn(usage) };
  }

  /** An agent's stdout becomes its last message. Its own account of the cost counts only where no gateway saw the calls. */
  async function heeding<Result extends { stdout: string; use: ModelUse }>(
    { agent }: AgentCommand,
    running: Promise<Result>,
  ): Promise<Result> {
    const result = await running;
    if (!agent) return result;
    const { text, outage, spent } = readReport(agent, result.stdout);
    let { use } = result;
    if (spent && use.calls === 0) {
      await settle(store, studyId, [{ id: '', charge: { ...spent, ms: 0 } }]);
      usd += spent.usd;
      use = { ...use, usd: spent.usd, tokens: spent.tokens.input + spent.tokens.output, calls: spent.turns };
    }
    if (outage) throw new Outage(outage);
    return { ...result, use, stdout: text };
  }

  return {
    ...{ workspace, signal, onOutput },
    get usd() {
      return usd;
    },
    run: (tree, spec, extras) =>
      heeding(
        spec,
        execute(spec, extras, 'task', (command) => workspace.run(tree, command)),
      ),
    edit: (tree, spec, extras) =>
      heeding(
        spec,
        execute(spec, extras, 'proposer', (command) => workspace.edit(tree, command)),
      ),
    async chat(request) {
      const reply = await models.chat({ ...request, studyId, closing, signal: request.signal ?? signal });
      usd += reply.usd ?? 0;
      return reply;
    },
  };
}

/** A runner whose every `run` takes the machine's lease, which its model calls then do without. */
export function leasing(runner: Runner, lease: MachineLease, exclusive: boolean): Runner {
  return {
    ...runner,
    get usd() {
      return runner.usd;
    },
    run: (...command) => lease.hold(exclusive, runner.signal, () => runner.run(...command)),
  };
}
