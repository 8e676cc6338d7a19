/**
 * Belay against a sequential greedy loop, on the real clock, for the same time and the same proposals.
 * A proposal takes twice as long as a measurement; both only wait.
 * npx tsx bench/overlap.ts [SECONDS] [SEEDS] [NOISE]
 */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { max, min, sum } from 'simple-statistics';
import { startModelServer } from '#testing/model-server';
import { inScratch, runStudy } from './run-study';
import { ScalarWorld } from './search/worlds/scalar';

const [seconds = 300, seeds = 6, noise = 1] = process.argv.slice(2).map(Number);
const MEASURE_S = 2;
const PROPOSE_S = 2 * MEASURE_S;

/** Each change is a file that holds its true effect. A run adds them up, with normal noise. */
const EVALUATE = `sleep ${MEASURE_S}; cat changes/* | awk -v seed=$(shuf -i 1-999999999 -n 1) '{ total += $1 }
  END { srand(seed); print "score:", total + ${noise} * sqrt(-2 * log(1 - rand())) * cos(6.2832 * rand()) }'`;

/** `climbS` is the time until the last candidate had its verdict. */
type Outcome = { candidates: number; gain: number; climbS: number };

function effectsOf(seed: number): number[] {
  const spec = { name: '', gain: 2, dry: false, drift: 0, proposalCost: 2 };
  const world = new ScalarWorld({ ...spec, mix: [0.15, 0.4, 0.45] }, seed);
  return Array.from({ length: 5 * seconds }, (_, at) => {
    world.propose({ candidate: at + 1, parent: [] });
    return world.truth([at + 1]);
  });
}

async function sequential(folder: string, effects: number[]): Promise<Outcome> {
  const end = performance.now() + seconds * 1000;
  const measure = async (): Promise<number> =>
    Number((await execa('sh', ['-c', EVALUATE], { cwd: folder })).stdout.split(' ')[1]);
  mkdirSync(join(folder, 'changes'));
  writeFileSync(join(folder, 'changes/0'), '0\n');
  const outcome = { candidates: 0, gain: 0, climbS: seconds };
  for (let best = await measure(); performance.now() < end; ) {
    const effect = effects[outcome.candidates++] ?? 0;
    const file = join(folder, `changes/${outcome.candidates}`);
    await sleep(PROPOSE_S * 1000);
    writeFileSync(file, `${effect}\n`);
    const score = await measure();
    if (score > best) [best, outcome.gain] = [score, outcome.gain + effect];
    else rmSync(file);
  }
  return outcome;
}

/** Preflight and the audit fall within the time; the confirmation, which the loop lacks, comes after it. */
async function belay(folder: string, effects: number[], kind: 'model' | 'command'): Promise<Outcome> {
  const server = await startModelServer(async ({ index }) => {
    await sleep(PROPOSE_S * 1000);
    return `Hypothesis: ${index + 1}\n\nFILE: changes/${index + 1}.txt\n\`\`\`\n${effects[index]}\n\`\`\``;
  });
  const run = `sleep ${PROPOSE_S}; sed -n "$BELAY_CANDIDATE"p effects > changes/$BELAY_CANDIDATE; echo $BELAY_CANDIDATE`;
  const study = {
    target: { files: { 'changes/0': '0\n', effects: `${effects.join('\n')}\n` }, edit: ['changes'] },
    proposer: kind === 'model' ? { kind, model: 'slow' } : { kind, run },
    evaluators: [{ kind: 'command', run: EVALUATE, exclusive: kind === 'model' }],
    objective: { metric: 'score', goal: 'maximize' },
    stop: { time: seconds },
  };
  const moments: number[] = [];
  const { candidates } = await runStudy(folder, study, { OPENAI_BASE_URL: server.url }, ({ stderr }) =>
    stderr.on('data', (text) => /^(Study | *#\d)/m.test(String(text)) && moments.push(performance.now())),
  ).finally(() => server.close());
  const patch = candidates.filter(({ inPatch }) => inPatch);
  return {
    candidates: candidates.filter(({ score }) => score !== null).length,
    gain: sum(patch.map(({ hypothesis }) => effects[Number(hypothesis) - 1] ?? NaN)),
    climbS: (max(moments) - min(moments)) / 1000,
  };
}

type Pace = Record<'candidates' | 'climbing' | 'gain', number>;

async function paceOf(loop: (folder: string, effects: number[]) => Promise<Outcome>): Promise<Pace> {
  const outcomes = await Promise.all(
    Array.from({ length: seeds }, async (_, seed) => {
      // Staggered, so that the instances do not start on top of each other.
      await sleep(seed * 4000);
      return inScratch((folder) => loop(folder, effectsOf(seed)));
    }),
  );
  const total = (key: keyof Outcome): number => sum(outcomes.map((one) => one[key]));
  const hourly = (key: keyof Outcome, spent = seconds * seeds): number => (total(key) * 3600) / spent;
  return {
    candidates: hourly('candidates'),
    climbing: hourly('candidates', total('climbS')),
    gain: hourly('gain'),
  };
}

const plain = paceOf(sequential);
// One after the other: the second keeps two cores busy, which would slow the first.
for (const [name, kind] of [
  ['Model proposer, exclusive evaluator', 'model'],
  ['Command proposer', 'command'],
] as const) {
  const [ours, base] = await Promise.all([paceOf((folder, effects) => belay(folder, effects, kind)), plain]);
  const against = (key: keyof Pace): string =>
    `${ours[key].toFixed(0)} (${(ours[key] / base[key]).toFixed(2)}×)`;
  console.log(
    `${name}: ${against('candidates')} candidates an hour, ${against('climbing')} before the audit; true gain ${against('gain')}`,
  );
}
