import { writeReport } from '#core/export/report';
import { writeResultsTsv } from '#core/formats/results-tsv';
import type { Changes } from '#core/search/types';
import { studyToYaml } from '#core/study/file';
import { scoreName } from '#core/study/objective';
import type { ExportFormat } from '#core/views/study';
import { ask } from '../errands';
import type { Store } from '../store';
import { allRows, candidateTree } from './candidate-rows';
import { readStudy, refuseImported, type StudyRow } from './rows';
import { studyResult } from './views';

async function patchBetween(
  store: Store,
  studyId: string,
  from: Changes | null,
  to: Changes,
): Promise<Buffer> {
  return Buffer.from((await ask(store, 'diff', { studyId, from, to })).patch, 'base64');
}

/** The patch that turns one candidate's tree into another's. */
export async function compareCandidates(
  store: Store,
  studyId: string,
  from: number,
  to: number,
): Promise<Buffer> {
  refuseImported(await readStudy(store.db, studyId), 'files');
  const treeOf = (number: number): Promise<Changes> => candidateTree(store.db, studyId, number);
  return patchBetween(store, studyId, await treeOf(from), await treeOf(to));
}

async function resultsTsv({ db }: Store, study: StudyRow): Promise<string> {
  const candidates = (await allRows(db, study)).filter(({ number, verdict }) => number === 0 || verdict);
  const [{ hashes }] = await db.$queryRaw<[{ hashes: Record<number, string | null> }]>`
    SELECT json_object_agg(number, left("treeHash", 7)) AS hashes FROM "Candidate" WHERE "studyId" = ${study.id}`;
  return writeResultsTsv(
    scoreName(study.spec.objective),
    candidates.map(({ number, score, verdict, hypothesis }) => ({
      commit: (number === 0 ? study.base?.commit?.slice(0, 7) : hashes[number]) ?? 'none',
      score,
      status: verdict ?? 'keep',
      description: number === 0 ? 'baseline' : hypothesis,
    })),
  );
}

async function importedTsv(store: Store, { id, spec }: StudyRow): Promise<string> {
  const rows = await store.db.candidate.findMany({
    where: { studyId: id },
    select: { reply: true },
    orderBy: { number: 'asc' },
  });
  return writeResultsTsv(
    scoreName(spec.objective),
    rows.map(({ reply }) => JSON.parse(reply)),
  );
}

async function report({ db }: Store, { id, base }: StudyRow): Promise<string> {
  const baseline = await db.candidate.findFirst({
    where: { studyId: id, number: 0 },
    select: { score: true },
  });
  const provenance = {
    commit: base?.commit ?? null,
    carried: base?.carried?.about,
    start: baseline?.score ?? null,
  };
  return writeReport(await studyResult(db, id), provenance);
}

export async function exportStudy(
  store: Store,
  id: string,
  format: ExportFormat,
): Promise<Uint8Array | string> {
  const study = await readStudy(store.db, id);
  if (study.imported && format === 'tsv') return importedTsv(store, study);
  refuseImported(study, 'export but results.tsv');
  switch (format) {
    case 'patch':
      return study.base?.carried || study.progress.patch.length > 0
        ? patchBetween(store, id, null, study.progress.patch)
        : '';
    case 'series':
      return Buffer.from((await ask(store, 'series', { studyId: id })).base64, 'base64');
    case 'files':
      return Buffer.from((await ask(store, 'archive', { studyId: id })).base64, 'base64');
    case 'report':
      return report(store, study);
    case 'tsv':
      return resultsTsv(store, study);
    case 'yaml':
      return studyToYaml(study.spec);
  }
}
