// `npm run stored-database` keeps a backup made by this version, which every later one must restore and carry on.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StudySpec } from '#core/study/study';
import type { StudyResult } from '#core/views/study';
import { openCluster, until } from '../bench/cluster';
import { version } from '../package.json';

const FILE = `e2e/stored/${version}.backup`;

const SUM: StudySpec = {
  target: { files: { a: '10\n', b: '10\n' }, edit: ['*'] },
  proposer: { kind: 'command', run: 'case $BELAY_CANDIDATE in 1) echo 7 >a;; 2) rm b;; 3) echo 4 >b;; esac' },
  evaluators: [{ kind: 'command', run: 'test -e b && echo total: $(($(cat a) + $(cat b)))' }],
  objective: { metric: 'total', goal: 'minimize' },
  stop: { candidates: 3 },
  parallel: 1,
};

/** Its task rewrites each input into an output by `rules`, to which each candidate adds one. */
const WEATHER: StudySpec = {
  target: { files: { rules: 's/"input":{"text":\\("[a-z]*"\\)}/"output":\\1/\n' }, edit: ['rules'] },
  dataset: { name: 'weather' },
  proposer: {
    kind: 'command',
    run: 'case $BELAY_CANDIDATE in 1) echo s/fog/wet/;; 2) echo s/rain/wet/;; 3) echo s/sun/dry/;; esac >>rules',
  },
  evaluators: [{ kind: 'dataset', task: { run: 'sed -f rules' }, scorers: [{ kind: 'equals' }] }],
  objective: { metric: 'equals', goal: 'maximize' },
  review: 'keep',
  stop: { candidates: 3 },
  parallel: 1,
};

const cluster = await openCluster('postgres');
function belay(...args: string[]): void {
  execFileSync(process.execPath, ['dist/cli/belay.js', ...args], {
    env: { PATH: process.env.PATH, NODE_ENV: 'production', BELAY_HOME: cluster.home },
  });
}
try {
  cluster.belay('start');
  await cluster.read('/studies');
  writeFileSync(join(cluster.home, 'items.csv'), 'text,label\nrain,wet\nsun,dry\n');
  belay('dataset', 'add', join(cluster.home, 'items.csv'), '--name', 'weather', '--expected', 'label');
  // One study has finished, one waits after preflight, and one waits for a review in the middle of its climb.
  for (const [name, spec, hold] of [
    ['finished', SUM, false],
    ['held', SUM, true],
    ['climbing', WEATHER, false],
  ] as const) {
    const { id } = await (await cluster.request('POST', `/studies?hold=${hold}`, { ...spec, name })).json();
    await until(
      'the study',
      async () => (await cluster.read<StudyResult>(`/studies/${id}`)).status !== 'running',
    );
  }
  rmSync(FILE, { force: true });
  belay('backup', FILE);
} finally {
  await cluster.stop();
  await cluster.remove();
}
