// npx tsx bench/features.ts: each feature through page, API and command line, at a usual size and ten times it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from '@playwright/test';
import { median } from 'simple-statistics';
import { ExportFormat } from '#core/views/study';
import { openCluster } from './cluster';
import { pagesOf } from './scale/reading';
import {
  finish,
  formOf,
  nextCandidate,
  promote,
  propose,
  type Seeded,
  type Size,
  seed,
  settled,
  ticketsCsv,
} from './scale/seed';
import { fetched, launchBrowser, pageTime, timings } from './scale/timers';
import { table } from './search/table';

const USUAL: Size = { candidates: 200, gains: 5, items: 2000, studies: 20 };
const TENFOLD: Size = { candidates: 2000, gains: 50, items: 20_000, studies: 200 };
const WAYS = ['page', 'api', 'command'] as const;

type Work = (run: number) => Promise<unknown>;
/** `page` names one of `pagesOf`. Each way is timed `runs` times, by default three. */
type Feature = { name: string; page?: string; api?: Work; command?: Work; runs?: number };
type Times = Map<string, Partial<Record<(typeof WAYS)[number], number>>>;

function historyTsv({ candidates }: Size): string {
  const rows = Array.from({ length: candidates + 1 }, (_, at) =>
    [
      at.toString(16),
      2 - at / 1e4 + (at % 20) / 100,
      at % 20 ? 'discard' : 'keep',
      `Try a wider layer, take ${at}`,
    ].join('\t'),
  );
  return ['commit\tloss\tstatus\tdescription', ...rows].join('\n');
}

/** In an order in which each can follow the one before. */
function featuresOf(seeded: Seeded): Feature[] {
  const { cluster, id, size, spec, kept } = seeded;
  const [first = 0, second = 0, third = 0, fourth = 0] = kept;
  const [study, last] = [`/studies/${id}`, size.candidates - 1];
  const get = (path: string) => () => fetched(cluster, path);
  const belay =
    (...args: string[]) =>
    () =>
      cluster.run(args);
  const post = async (path: string, body?: object): Promise<{ id: string }> =>
    (await cluster.request('POST', path, body)).json();
  const file = (name: string, text = ''): string => {
    writeFileSync(join(cluster.home, name), text);
    return join(cluster.home, name);
  };
  const review = (number: number, decision: string) =>
    cluster.request('PUT', `${study}/candidates/${number}/review`, { decision });
  const brief = {
    proposer: { kind: 'command', run: 'echo $BELAY_CANDIDATE >rules/none' },
    stop: { candidates: 1 },
  };
  const briefFile = file('study.yaml', JSON.stringify({ ...spec, ...brief }));
  const backup = (run: number): string => join(cluster.home, `backup${run}`);
  return [
    { name: 'Help', command: belay('--help'), runs: 9 },
    { name: 'List studies', page: 'Studies', api: get('/studies') },
    { name: 'Open a study', page: 'Study', api: get(study), command: belay('show', id) },
    { name: 'Open a candidate', page: 'Candidate', api: get(`${study}/candidates/${last}`) },
    { name: "A candidate's items", page: 'Candidate: items', api: get(`${study}/candidates/${last}/items`) },
    {
      name: 'Failure groups',
      page: 'Study: failures',
      api: get(`${study}/candidates/${kept.at(-1)}/failures`),
    },
    { name: 'Items never right', page: 'Study: never right', api: get(`${study}/never-right`) },
    { name: 'Compare two candidates', api: get(`${study}/candidates/${kept.at(-1)}/diff?from=0`) },
    {
      name: 'Read a change for review',
      page: 'Review: a change',
      api: get(`${study}/candidates/${first}/hunks`),
      command: belay('review', id, `${first}`),
    },
    {
      name: 'Approve',
      api: () => review(first, 'approve'),
      command: belay('review', id, `${second}`, 'approve'),
      runs: 1,
    },
    ...ExportFormat.options.map((format) => ({
      name: `Export: ${format}`,
      page: format === 'patch' ? 'Review: the patch' : undefined,
      api: get(`${study}/export?format=${format}`),
      command: belay('export', id, '--format', format),
    })),
    {
      name: 'Push a branch',
      api: (run) => post(`${study}/branch`, { branch: `a${run}` }),
      command: (run) => cluster.run(['branch', id, `c${run}`]),
    },
    { name: 'Check for drift', api: get(`${study}/drift`), command: belay('drift', id) },
    { name: 'Target notes', api: get(`${study}/notes`), command: belay('notes', id) },
    { name: 'Browse a dataset', page: 'Dataset', api: get('/datasets/tickets/items?search=topic7') },
    { name: 'Download a dataset', api: get('/datasets/tickets/download') },
    {
      name: 'Preview a dataset',
      api: () => post('/datasets/preview', formOf('tickets.csv', ticketsCsv(size))),
      command: belay('dataset', 'preview', file('tickets.csv', ticketsCsv(size))),
    },
    {
      name: 'Upload a dataset',
      api: (run) => post(`/datasets/a${run}/versions`, formOf('tickets.csv', ticketsCsv(size, `a${run}`))),
      command: (run) => cluster.run(['dataset', 'add', file(`c${run}.csv`, ticketsCsv(size, `c${run}`))]),
    },
    {
      name: 'Import history',
      api: () => post('/imports', formOf('results.tsv', historyTsv(size))),
      command: belay('import', file('results.tsv', historyTsv(size))),
    },
    { name: 'Open a promotion', page: 'Promotion', api: get('/promotions') },
    { name: 'Promote, to its end', api: () => promote(seeded), command: belay('promote', id), runs: 1 },
    {
      name: 'New study of one candidate, to its end',
      api: async () => settled(cluster, (await post('/studies', { ...spec, ...brief })).id),
      command: belay('run', briefFile),
      runs: 1,
    },
    {
      name: 'Fork with one candidate, to its end',
      api: async () => settled(cluster, (await post(`${study}/fork`, brief)).id),
      command: belay('fork', id, '--file', briefFile),
      runs: 1,
    },
    {
      name: 'Reject, until measured again',
      api: () => review(third, 'reject').then(() => settled(cluster, id)),
      command: belay('review', id, `${fourth}`, 'reject'),
      runs: 1,
    },
    { name: 'Back up', command: (run) => cluster.run(['backup', backup(run)]), runs: 1 },
    {
      name: 'Restore, with a new Postgres',
      command: (run) => cluster.run(['restore', backup(run)], { BELAY_HOME: join(cluster.home, 'restored') }),
      runs: 1,
    },
    { name: 'Delete the study', api: () => cluster.request('DELETE', study), runs: 1 },
  ];
}

async function measure(size: Size, browser: Browser): Promise<Times> {
  const cluster = await openCluster('postgres');
  cluster.belay('start');
  try {
    const seeded = await seed(cluster, size);
    const proposing = await timings(3, (run) => propose(seeded, `nothing${run}`));
    const times: Times = new Map([['Take a brief, submit, get the verdict', { api: median(proposing) }]]);
    await nextCandidate(seeded);
    await finish(seeded);
    const pages = pagesOf(seeded, await promote(seeded));
    for (const { name, page, api, command, runs = 3 } of featuresOf(seeded)) {
      console.error(`${size.candidates} candidates: ${name}`);
      const [, path, text] = pages.find(([title]) => title === page) ?? [];
      times.set(name, {
        page: path && text ? await pageTime(browser, cluster, path, text) : undefined,
        api: api && median(await timings(runs, api)),
        command: command && median(await timings(runs, command)),
      });
    }
    return times;
  } finally {
    await cluster.stop();
    await cluster.remove();
  }
}

const browser = await launchBrowser();
const results = [await measure(USUAL, browser), await measure(TENFOLD, browser)];
await browser.close();
const row = table('Milliseconds at the usual size → at ten times it', 'Feature', 'Page', 'API', 'Command');
for (const name of results[0]?.keys() ?? []) {
  const cells = WAYS.map((way) => results.flatMap((times) => times.get(name)?.[way]?.toFixed(0) ?? []));
  row(name, ...cells.map((cell) => cell.join(' → ')));
}
