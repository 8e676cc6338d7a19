// Deterministic studies run side by side while seeded faults strike, and must end as undisturbed ones do.
import { setTimeout as sleep } from 'node:timers/promises';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { StudySpec } from '#core/study/study';
import type { StudyListing, StudyResult } from '#core/views/study';
import { processesMentioning } from '#testing/processes';
import { type Cluster, openCluster, until } from '../cluster';
import { FAULTS, type Fault, type Scene } from './faults';

export type ChaosOptions = {
  queue: 'postgres' | 'redis';
  seed: number;
  /** For each study. */
  candidates: number;
  /** Faults are drawn until this many processes have been killed, or else these strike in order. */
  plan: number | string[];
  /** Ends the faults early; all is still checked. */
  signal?: AbortSignal;
  onFault?(name: string, kills: number): void;
};

export type ChaosReport = {
  kills: number;
  struck: Record<string, number>;
  studies: number;
  /** The longest wait from the end of a fault until the API showed a new evaluation or proposal. */
  slowestRecoveryMs: number;
  problems: string[];
};

const VARIANTS = { first: 1, second: 1, parallel: 3 };
const CRASH_EVERY = 4;

/** Minimises a sum. Every fourth candidate crashes, and `mark` stands in the command line of each sandbox. */
function studyOf(name: string, parallel: number, candidates: number, mark: string): StudySpec {
  const value = `$((n % ${CRASH_EVERY} ? (n * ${name.length * 7} % 23) * 4 - n + 100 : 0))`;
  return {
    name,
    target: { files: { 'src/0': '170\n', 'src/1': '170\n', 'src/2': '170\n' }, edit: ['src/**'] },
    proposer: {
      kind: 'command',
      run: `n=$BELAY_CANDIDATE; [ $((n % ${CRASH_EVERY})) = 0 ] && echo $n >src/crash; echo ${value} >src/$((n % 3)); echo edit $n # ${mark}`,
    },
    evaluators: [
      {
        kind: 'command',
        run: `sleep 0.1; test ! -e src/crash && awk '{ sum += $1 } END { print "total:", sum }' src/0 src/1 src/2 # ${mark}`,
        timeout: '10m',
      },
    ],
    objective: { metric: 'total', goal: 'minimize' },
    stop: { candidates },
    parallel,
  };
}

async function outcomeOf(cluster: Cluster, id: string): Promise<StudyResult & { patch: string }> {
  const patch = await until('a patch', async () =>
    (await cluster.request('GET', `/studies/${id}/export?format=patch`)).text(),
  );
  return { ...(await cluster.read<StudyResult>(`/studies/${id}`)), patch };
}

async function problemsOf(
  cluster: Cluster,
  id: string,
  twinId: string | undefined,
  count: number,
): Promise<string[]> {
  const study = await outcomeOf(cluster, id);
  const problems = [];
  if (study.status !== 'finished') problems.push(`is ${study.status}: ${study.halt?.message}`);
  const numbers = study.candidates.map(({ number }) => number);
  if (
    numbers.length !== count ||
    numbers.some((number, at) => number !== at + 1) ||
    study.spent.proposals !== count
  )
    problems.push(`has candidates ${numbers} from ${study.spent.proposals} proposals`);
  for (const { number, verdict, reason } of study.candidates) {
    // One that ought to crash may be discarded first, for a conflict with a sibling that was kept.
    const allowed = number % CRASH_EVERY === 0 ? ['crash', 'discard'] : ['keep', 'discard'];
    if (!allowed.includes(verdict ?? 'pending')) problems.push(`#${number}: ${reason}`);
  }
  if (twinId) {
    const gist = ({ patch, final, spent, candidates }: typeof study): string =>
      JSON.stringify([
        patch,
        final?.score,
        spent.evaluations,
        candidates.map(({ verdict, score }) => [verdict, score]),
      ]);
    const twin = await outcomeOf(cluster, twinId);
    if (!twin.patch) problems.push('has an undisturbed twin without a patch');
    if (gist(study) !== gist(twin))
      problems.push(`ended as ${gist(study)}, and undisturbed as ${gist(twin)}`);
  }
  return problems.map((problem) => `Study ${id} (${study.name}) ${problem}`);
}

function draw(chance: number): Fault {
  const lots = FAULTS.flatMap((fault) => Array<Fault>(fault.weight).fill(fault));
  return lots[Math.floor(chance * lots.length)] as Fault;
}

const isLive = ({ status, halt }: StudyListing): boolean => status === 'running' || Boolean(halt?.resumes);

async function disturb(scene: Scene, options: ChaosOptions, report: ChaosReport): Promise<void> {
  const { cluster, server, worker } = scene;
  const { plan, candidates } = options;
  const list = (): Promise<StudyListing[]> => cluster.read('/studies');
  const allEnded = (): Promise<StudyListing[]> =>
    until('the studies to end', () => list().then((studies) => !studies.some(isLive) && studies), 600_000);

  /** Keeps one study of each variant going, and gives the work done so far. */
  async function replenish(): Promise<number> {
    const studies = await list();
    for (const [name, parallel] of Object.entries(VARIANTS)) {
      if (studies.some((study) => study.name === name && isLive(study))) continue;
      await cluster.request('POST', '/studies', studyOf(name, parallel, candidates, cluster.home));
    }
    return studies.reduce((sum, { spent }) => sum + spent.evaluations + spent.proposals, 0);
  }

  await replenish();
  const undisturbed = await allEnded();
  await replenish();
  for (
    let at = 0;
    !options.signal?.aborted && (Array.isArray(plan) ? at < plan.length : report.kills < plan);
    at++
  ) {
    const fault = Array.isArray(plan) ? FAULTS.find(({ name }) => name === plan[at]) : draw(scene.chance());
    if (!fault) throw new Error('The plan names an unknown fault.');
    await sleep(500 * scene.chance());
    if ((await fault.strike(scene).catch(() => false)) === false) continue;
    const began = Date.now();
    report.kills += Number(fault.kills);
    report.struck[fault.name] = (report.struck[fault.name] ?? 0) + 1;
    const before = await until('the server', replenish);
    await until(`work after "${fault.name}"`, async () => (await replenish()) > before);
    report.slowestRecoveryMs = Math.max(report.slowestRecoveryMs, Date.now() - began);
    for (const member of [server, worker]) {
      if (member.child.exitCode === null) continue;
      report.problems.push(`A process ended by itself after "${fault.name}": ${member.output.slice(-1500)}`);
      await member.restart('SIGKILL');
    }
    options.onFault?.(fault.name, report.kills);
  }

  for (const { id, name } of await allEnded()) {
    if (undisturbed.some((study) => study.id === id)) continue;
    const twin = name === 'parallel' ? undefined : undisturbed.find((study) => study.name === name);
    report.problems.push(...(await problemsOf(cluster, id, twin?.id, candidates)));
    report.studies += 1;
  }
}

export async function runChaos(options: ChaosOptions): Promise<ChaosReport> {
  const cluster = await openCluster(options.queue);
  const random = xoroshiro128plus(options.seed);
  const [server, worker] = [cluster.belay('start', '--slots', '2'), cluster.belay('worker', '--slots', '4')];
  const report: ChaosReport = { kills: 0, struck: {}, studies: 0, slowestRecoveryMs: 0, problems: [] };
  await disturb({ cluster, server, worker, chance: () => uniformFloat64(random) }, options, report).catch(
    (error) =>
      report.problems.push(
        `${error} ${error.cause ?? ''}\n${server.output.slice(-3000)}\n${worker.output.slice(-3000)}`,
      ),
  );
  await cluster.stop();
  await until(
    'all processes to end',
    async () => processesMentioning(cluster.home).length === 0,
    20_000,
  ).catch(() => report.problems.push(`Stray processes: ${processesMentioning(cluster.home)}`));
  await cluster.remove();
  return report;
}
