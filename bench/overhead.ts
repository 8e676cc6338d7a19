/**
 * The harness's own time for each candidate: an instant model, and an evaluator that starts one shell.
 * npx tsx bench/overhead.ts CANDIDATES [--files COUNT] [--openevolve PATH_OF_OPENEVOLVE_RUN]
 */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { startModelServer } from '#testing/model-server';
import { instanceMemory } from './memory';
import { editReply, inScratch, runStudy } from './run-study';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { files: { type: 'string', default: '0' }, openevolve: { type: 'string' } },
});
const candidates = Number(positionals[0] ?? 1000);
const PROGRAM = 'value = 0\n';
const EVALUATOR = `import subprocess
def evaluate(path):
    output = subprocess.run(["sh", "-c", 'read a b c < "$0"; echo $c', path], capture_output=True, text=True)
    return {"combined_score": float(output.stdout)}
`;

/** Runs a tool against a model whose every fifth edit is a gain, as in real logs, and reports its pace. */
async function time(
  tool: string,
  run: (folder: string, url: string) => Promise<void>,
  onRequest?: (count: number) => void,
): Promise<void> {
  const arrivals: number[] = [];
  const server = await startModelServer(({ prompt }) => {
    const count = arrivals.push(performance.now());
    server.requests.length = 0;
    onRequest?.(count);
    const current = prompt.match(/^value = -?\d+$/gm)?.at(-1) ?? '';
    return editReply('program.py', current, `value = ${count % 5 === 0 ? count : -count}`);
  });
  await inScratch((folder) => run(folder, server.url)).finally(() => server.close());
  const pace = (from: number, to: number): string =>
    (((arrivals[to] ?? NaN) - (arrivals[from] ?? NaN)) / (to - from)).toFixed(1);
  const last = arrivals.length - 1;
  const tenth = Math.floor(last / 10);
  console.log(
    `${tool}: ${pace(0, last)} ms a candidate over ${arrivals.length} (first tenth ${pace(0, tenth)}, last tenth ${pace(last - tenth, last)})`,
  );
}

let memoryNow = (): string => '';

function reportMemory(count: number): void {
  if ([0.1, 0.5, 1].some((share) => count === Math.round(share * candidates)))
    console.log(`At candidate ${count}: ${memoryNow()}`);
}

async function runBelay(folder: string, url: string): Promise<void> {
  const repo = join(folder, 'repo');
  for (let file = 0; file <= Number(values.files); file++) {
    mkdirSync(join(repo, `part${file % 200}`), { recursive: true });
    writeFileSync(join(repo, `part${file % 200}`, `file${file}.txt`), `File ${file}\n`.repeat(50));
  }
  writeFileSync(join(repo, 'program.py'), PROGRAM);
  const study = {
    target: { repo, edit: ['program.py'] },
    proposer: { kind: 'model', model: 'instant' },
    evaluators: [{ kind: 'command', run: 'read a b c < program.py; echo score: $c' }],
    objective: { metric: 'score', goal: 'maximize' },
    stop: { candidates },
  };
  const result = await runStudy(folder, study, { OPENAI_BASE_URL: url }, ({ pid }) => {
    memoryNow = () => {
      const { belay, postgres } = instanceMemory(pid, join(folder, 'home'));
      return `Belay holds ${belay.pss} MB and Postgres ${postgres.pss} MB (PSS)`;
    };
  });
  const measured = result.candidates.filter(({ score }) => score !== null).length;
  if (measured !== candidates) throw new Error(`Belay measured ${measured} of ${candidates} candidates.`);
}

await time('Belay', runBelay, reportMemory);

const { openevolve } = values;
if (openevolve) {
  await time('OpenEvolve', async (folder, url) => {
    const config = {
      checkpoint_interval: 1,
      log_level: 'WARNING',
      llm: { api_base: url, api_key: 'none', models: [{ name: 'instant' }] },
      evaluator: { cascade_evaluation: false },
    };
    const files = { 'program.py': PROGRAM, 'evaluator.py': EVALUATOR, 'config.yaml': JSON.stringify(config) };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const args = [
      'program.py',
      'evaluator.py',
      '--config',
      'config.yaml',
      '--iterations',
      String(candidates),
    ];
    await execa(resolve(openevolve), args, { cwd: folder });
    // It skips an edit that does not match without a word, which would flatter its pace.
    const saved = join(folder, `openevolve_output/checkpoints/checkpoint_${candidates}/programs`);
    const codes = readdirSync(saved).map((name) => JSON.parse(readFileSync(join(saved, name), 'utf8')).code);
    console.log(`OpenEvolve kept ${codes.length} programs, ${new Set(codes).size} of them different.`);
  });
}
