// An instance with one long study. Its gains are really proposed and measured; SQL then adds the rest.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { StudySpec } from '#core/study/study';
import type { PromotionView } from '#core/views/promotion';
import type { NextBrief, Outcome } from '#core/views/proposal';
import type { StudyUpdate } from '#core/views/study';
import { commit, git } from '#testing/repository';
import { type Cluster, until } from '../cluster';
import { pad } from './pad';

/** Of the `candidates`, `gains` are real, and most of those are kept. Each of the others has a hundred item results. */
export type Size = { candidates: number; gains: number; items: number; studies: number };

type Running = { cluster: Cluster; id: string };
/** `kept` are the candidates in the patch. Candidate n has the rule for topic n. */
export type Seeded = Running & { size: Size; spec: StudySpec; kept: number[] };

const CLASSIFY = `const { readdirSync } = require('node:fs');
const known = new Set(readdirSync('rules'));
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, input } = JSON.parse(line);
  const [topic] = /topic\\d+/.exec(input.text);
  console.log(JSON.stringify({ id, output: known.has(topic) ? topic : 'other' }));
});
`;

/** Tickets as CSV, on ten more topics than there are gains. `salt` makes them new to the instance. */
export function ticketsCsv({ items, gains }: Size, salt = ''): string {
  const rows = Array.from({ length: items }, (_, at) => {
    const topic = `topic${at % (gains + 10)}`;
    return `Order ${salt}${at} has not gone as I had hoped and I have written twice. It is about ${topic}. Please look into it.,${topic}`;
  });
  return ['text,category', ...rows].join('\n');
}

export function formOf(name: string, text: string, options?: object): FormData {
  const form = new FormData();
  form.set('file', new File([text], name));
  if (options) form.set('options', JSON.stringify(options));
  return form;
}

/** Waits until the study wants a proposal, and gives the candidate's number. */
export function nextCandidate({ cluster, id }: Running): Promise<number> {
  const look = async (): Promise<number | false> => {
    const next: NextBrief = await (await cluster.request('POST', `/proposals/${id}/next`)).json();
    return next.state === 'open' && next.candidate;
  };
  return until('a brief', look, 60_000, 20);
}

/** Proposes a rule for a topic, and waits for its verdict. */
export async function propose(study: Running, topic: string): Promise<void> {
  const path = `/proposals/${study.id}/${await nextCandidate(study)}`;
  const files = { [`rules/${topic}`]: `Route ${topic} to its own desk.\n` };
  await study.cluster.request('PUT', path, { hypothesis: `Add a rule for ${topic}`, files });
  const judged = async (): Promise<boolean> => (await study.cluster.read<Outcome>(path)).verdict !== null;
  await until('a verdict', judged, 60_000, 20);
}

/** The state of a study without its candidates. */
function stateOf(cluster: Cluster, id: string): Promise<StudyUpdate> {
  return cluster.read(`/studies/${id}/updates?since=${2 ** 31 - 1}`);
}

export async function settled(cluster: Cluster, id: string): Promise<void> {
  const ended = async (): Promise<StudyUpdate | false> => {
    const study = await stateOf(cluster, id);
    return study.status !== 'running' && study;
  };
  const { status, halt } = await until('the study to end', ended, 600_000, 50);
  if (status !== 'finished') throw new Error(`The study is ${status}: ${halt?.message}`);
}

/** Leaves the study waiting for its next proposal. */
export async function seed(cluster: Cluster, size: Size): Promise<Seeded> {
  const repo = join(cluster.home, 'repo');
  mkdirSync(repo);
  git(repo, ['init', '--quiet']);
  commit(repo, { 'classify.js': CLASSIFY, 'rules/README': 'A file for each topic.\n' });
  await until('a worker', async () => (await cluster.read<unknown[]>('/workers')).length > 0);
  const upload = formOf('tickets.csv', ticketsCsv(size), { expected: 'category' });
  await cluster.request('POST', '/datasets/tickets/versions', upload);
  const spec: StudySpec = {
    name: 'Ticket routing',
    target: { repo, edit: ['rules/**'] },
    dataset: { name: 'tickets' },
    proposer: { kind: 'external' },
    evaluators: [
      { kind: 'dataset', task: { run: 'node classify.js' }, scorers: [{ kind: 'equals', name: 'accuracy' }] },
    ],
    objective: { metric: 'accuracy', goal: 'maximize' },
    stop: { candidates: 2 * size.candidates },
    parallel: 1,
  };
  await cluster.request('POST', '/definitions/target', { name: 'routing', body: spec.target });
  const { id } = await (await cluster.request('POST', '/studies', spec)).json();
  for (let topic = 1; topic <= size.gains; topic++) await propose({ cluster, id }, `topic${topic}`);
  const awaited = await nextCandidate({ cluster, id });
  const seeded = { cluster, size, id, spec, kept: (await stateOf(cluster, id)).patch };
  await pad(seeded, awaited);
  await propose(seeded, 'nothing');
  return seeded;
}

/** Ends the climb, and confirms the patch without an audit. */
export async function finish({ cluster, id }: Seeded): Promise<void> {
  await cluster.request('POST', `/studies/${id}/stop?skipAudit=true`);
  await settled(cluster, id);
}

/** Measures the patch against the baseline, and gives the promotion's id. */
export async function promote({ cluster, id: study }: Seeded): Promise<string> {
  const { id } = await (await cluster.request('POST', '/promotions', { finalists: [{ study }] })).json();
  for (const model of (await cluster.read<PromotionView>(`/promotions/${id}`)).models)
    await settled(cluster, model.study);
  return id;
}
