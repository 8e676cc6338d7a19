// The throughput of one study with one worker and with eight. Each worker has one slot; the evaluator only waits.
import type { StudySpec } from '#core/study/study';
import type { StudyResult } from '#core/views/study';
import { openCluster, until } from './cluster';

const WAIT_SECONDS = 4;

/** Every candidate is worse than the baseline, so each costs one run. */
const STUDY: StudySpec = {
  target: { files: { value: '0\n' }, edit: ['value'] },
  proposer: { kind: 'command', run: 'echo $BELAY_CANDIDATE >value' },
  evaluators: [{ kind: 'command', run: `sleep ${WAIT_SECONDS}; echo total: $(cat value)` }],
  objective: { metric: 'total', goal: 'minimize' },
  stop: { candidates: 1000 },
  parallel: 16,
};

/** Verdicts a minute, from the end of the second round of runs to the end of the tenth. */
async function throughput(workers: number): Promise<number> {
  const cluster = await openCluster('postgres');
  try {
    cluster.belay('start', '--no-worker');
    for (let count = 0; count < workers; count++) cluster.belay('worker', '--slots', '1');
    await until('the workers', async () => (await cluster.read<unknown[]>('/workers')).length === workers);
    const { id } = await (await cluster.request('POST', '/studies', STUDY)).json();
    const reached = (rounds: number): Promise<{ verdicts: number; at: number }> =>
      until('verdicts', async () => {
        const { candidates } = await cluster.read<StudyResult>(`/studies/${id}`);
        const verdicts = candidates.filter(({ verdict }) => verdict).length;
        return verdicts >= rounds * workers && { verdicts, at: performance.now() };
      });
    const [first, last] = [await reached(2), await reached(10)];
    return (60_000 * (last.verdicts - first.verdicts)) / (last.at - first.at);
  } finally {
    await cluster.stop();
    await cluster.remove();
  }
}

const [one, eight] = [await throughput(1), await throughput(8)];
console.log(
  `One worker: ${one.toFixed(1)} verdicts a minute. Eight: ${eight.toFixed(1)}, or ${(eight / one).toFixed(2)} times that.`,
);
