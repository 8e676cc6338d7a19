import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { messageOf, Outage } from '#core/errors';
import { figure, head } from '#core/format';
import { toMs } from '#core/study/units';
import { startFailure } from './bubblewrap';
import type { Confined } from './confined';
import type { Service } from './launcher';
import { breachOf, type Limits, watchLimits } from './limits';
import { Transcript } from './transcript';
import type { CommandResult, SandboxRequest } from './types';

const SERVICE_TIMEOUT = '60s';
const START_TIMEOUT_MS = 60_000;

export type Terms = {
  request: SandboxRequest;
  services: Service[];
  limits: Limits;
  secrets: string[];
  refusals?: Readable;
};

function seconds(ms: number): string {
  return `${figure(ms / 1000)}s`;
}

function exitPhrase(status: number): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number === status - 128)?.[0];
  return `exited with ${status}${signal ? ` (${signal})` : ''}`;
}

function nameOf({ name, run }: Service): string {
  return `service "${name ?? head(run, 40)}"`;
}

/** Follows a sandbox from its start until its last process is gone, and ends it at the first limit it passes. */
export async function supervise(sandbox: Confined, terms: Terms): Promise<CommandResult> {
  const { request, services, limits, secrets } = terms;
  let failure: string | undefined;
  let serviceFailed = false;
  let startedAt: number | undefined;
  let deadline: NodeJS.Timeout | undefined;
  let stopWatching: (() => void) | undefined;
  let launched = false;
  let outage: Outage | undefined;

  const stop = (reason: string, byService = false): void => {
    if (failure) return;
    failure = reason;
    serviceFailed = byService;
    void sandbox.end();
  };
  const allow = (ms: number, reason: string, byService = false): void => {
    clearTimeout(deadline);
    deadline = setTimeout(() => stop(reason, byService), ms);
  };
  const hear = (line: string): void => {
    const [event, index, status] = line.split(' ');
    const service = services[Number(index)];
    launched = true;
    if (event === 'died' && service)
      stop(`lost its ${nameOf(service)}, which ${exitPhrase(Number(status))}`, true);
    if (startedAt !== undefined) return;
    if (event === 'starting' && service) {
      const ms = toMs(service.timeout ?? SERVICE_TIMEOUT);
      const advice = 'its timeout in sandbox.services raises the limit';
      allow(ms, `waited ${seconds(ms)} for its ${nameOf(service)} to get ready (${advice})`, true);
    }
    if (event === 'ready') {
      allow(request.timeoutMs, `ran past its ${seconds(request.timeoutMs)} timeout`);
      startedAt = performance.now();
      sandbox.orders.write('go\n');
    }
  };
  const abort = (): void => stop('was stopped');

  const onBlind = (cause: unknown): void => {
    outage = new Outage(
      `The sandbox's limits cannot be enforced, as its /proc is hidden (${messageOf(cause)}).`,
    );
    abort();
  };
  const onFlood = (): void => stop(breachOf('output', limits));
  const transcript = new Transcript({
    secrets,
    mostBytes: limits.output,
    onFlood,
    onOutput: request.onOutput,
    onStdout: request.onStdout,
  });
  const recorded = Promise.all(
    (['stdout', 'stderr', 'services'] as const).map((name) => transcript.record(sandbox[name], name)),
  );
  terms.refusals?.on('data', (line: string) => transcript.note(line));
  allow(START_TIMEOUT_MS, 'did not start');
  request.signal?.addEventListener('abort', abort);
  if (request.signal?.aborted) abort();
  const inspect = await sandbox.inspect;
  // The launcher writes each line at once, so a chunk holds whole lines.
  const onReports = (lines: string): void => {
    if (inspect) stopWatching ??= watchLimits(inspect, limits, { onBreach: stop, onBlind });
    for (const line of lines.trim().split('\n')) hear(line);
  };
  sandbox.reports.setEncoding('utf8').on('data', onReports);

  const status = await sandbox.exited;
  const wallMs = startedAt === undefined ? 0 : performance.now() - startedAt;
  sandbox.reports.off('data', onReports);
  clearTimeout(deadline);
  stopWatching?.();
  request.signal?.removeEventListener('abort', abort);
  await Promise.all([sandbox.end(), recorded]);

  request.signal?.throwIfAborted();
  if (outage) throw outage;
  if (!launched) throw await startFailure(transcript.output);
  if (serviceFailed) transcript.note(`\nThe services printed:\n${transcript.serviceLog}`);
  const { stdout, output } = transcript;
  return { failure: failure ?? (status === 0 ? null : exitPhrase(status)), stdout, output, wallMs };
}
