import { randomInt } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '#core/errors';
import { head } from '#core/format';
import type { Changes } from '#core/search/types';
import type { DatasetSpec } from '#core/study/dataset';
import { raised, remainder } from '#core/study/extend';
import { scoreName } from '#core/study/objective';
import type { Carried, Start } from '#core/study/start';
import { StopSpec, stopRules } from '#core/study/stop';
import type { StudySpec } from '#core/study/study';
import { originOf } from '#core/tree/versions';
import type { Extension, ForkInput, Leg } from '#core/views/steering';
import { type Database, json } from '../database';
import { ask } from '../errands';
import type { Store } from '../store';
import { allRows, candidateTree } from '../studies/candidate-rows';
import { createStudy } from '../studies/control';
import { readStudy, refuseImported, type StudyRow } from '../studies/rows';
import { transition } from '../studies/transition';

const MOST_LEGS = 50;

/** A candidate's tree. One that was never run may hold edits that no study allows, and is refused. */
async function treeOf(db: Database, studyId: string, number: number): Promise<Changes> {
  const tree = await candidateTree(db, studyId, number);
  if (number === 0) return tree;
  const row = await db.candidate.findFirstOrThrow({
    where: { studyId, number },
    select: { verdict: true, flags: true, decision: true, selection: true },
  });
  if (row.verdict !== 'keep' && !(await db.measurement.count({ where: { studyId, candidate: number } })))
    throw new Refusal(`Candidate ${number} has not been run, so nothing can start from it.`);
  if ((row.flags as unknown[]).length > 0 && (row.decision !== 'approve' || row.selection))
    throw new Refusal(`Candidate ${number} is flagged. Approve it first, or start from the study's patch.`);
  return tree;
}

/** A candidate's changes, or else the patch's, for another study to take. */
export async function carriedFrom(
  store: Store,
  study: StudyRow,
  candidate?: number,
): Promise<Carried & { changes: Changes }> {
  refuseImported(study, 'files');
  const changes =
    candidate === undefined ? study.progress.patch : await treeOf(store.db, study.id, candidate);
  const { change } = await ask(store, 'carry', { studyId: study.id, changes });
  const about = `${candidate === undefined ? '' : `candidate ${candidate} of `}study ${study.id}`;
  return { change, about, changes };
}

function dealtAfresh(dataset: DatasetSpec | undefined): DatasetSpec {
  const { split } = dataset ?? {};
  if (!dataset || split === 'none' || (split && 'column' in split))
    throw new Refusal('A fresh test split needs a dataset that is split by counts or shares.');
  return { ...dataset, seed: randomInt(1, 2 ** 31) };
}

function forkNote(about: string, differs: string[], shared: boolean, { dataset }: StudySpec): string {
  const test = shared
    ? ' It uses the same test split, which has been looked at before.'
    : ' The earlier study may have seen items that are now held out, so trust the gain and not the score.';
  return `Forked from ${about}${differs.length > 0 ? `, with ${differs.join(', ')}` : ''}.${dataset ? test : ''}`;
}

/** A new study whose baseline is a tree of this one. */
export async function forkStudy(store: Store, id: string, input: ForkInput): Promise<string> {
  const { candidate, ref, freshTest, ...replaced } = input;
  const parent = await readStudy(store.db, id);
  const { changes, ...carried } = await carriedFrom(store, parent, candidate);
  const spec: StudySpec = { ...parent.spec, name: `${head(parent.name, 190)} (fork)`, ...replaced };
  if (ref) spec.target = { ...spec.target, ref };
  if (freshTest) spec.dataset = dealtAfresh(spec.dataset);
  // With its parent's seed it would draw the same runs, and the same parameters.
  spec.seed = randomInt(2 ** 31);

  const changed = (...keys: (keyof StudySpec)[]): boolean =>
    keys.some((key) => !isDeepStrictEqual(spec[key], parent.spec[key]));
  const differs = [
    ref && `the target at ${ref}`,
    changed('evaluators', 'objective', 'checks', 'limits') && 'a new evaluator',
    freshTest ? 'a fresh test split' : changed('dataset') && 'a new dataset',
  ].filter((phrase) => typeof phrase === 'string');
  const commit = ref ? null : (parent.base?.commit ?? null);
  const start: Start = { commit, carried, fork: { study: id, changes, differs } };
  const notes = [{ kind: 'fork', message: forkNote(carried.about, differs, !changed('dataset'), spec) }];
  return createStudy(store, spec, false, { start: json(start), notes });
}

/** Adds to the budget, and gives the study that goes on: a finished one is confirmed already, so it is forked. */
export async function extendStudy(store: Store, id: string, more: Extension): Promise<string> {
  const study = await readStudy(store.db, id);
  if (study.status === 'failed' || study.comparison) throw new Refusal('This study has no climb to extend.');
  if (study.status === 'finished') {
    const { proposals: candidates, usd, progress } = study;
    const used = {
      candidates,
      usd,
      evaluations: progress.evaluations,
      time: Math.round(study.runningMs / 1000),
    };
    const stop = checked(remainder(stopRules(study.spec.stop), used, more));
    if (progress.stopReason === 'target') delete stop.target;
    return forkStudy(store, id, { stop, name: `${head(study.name, 185)} (continued)` });
  }
  await transition(store, id, async ({ study: { spec, progress }, set }) => {
    if (progress.stopReason && Object.keys(more).some((rule) => rule !== 'usd'))
      throw new Refusal(
        'The climb is over and its patch is being measured. Extend the study once it has finished.',
      );
    set({ spec: { ...spec, stop: checked(raised(stopRules(spec.stop), more)) } });
  });
  return id;
}

function checked(stop: StopSpec): StopSpec {
  const { error } = StopSpec.safeParse(stop);
  if (error) throw new Refusal(`That budget is too large: ${error.issues[0]?.message}.`);
  return stop;
}

/** A study and those that it was forked from, oldest first, as far back as they still exist. */
export async function ancestry(db: Database, id: string): Promise<StudyRow[]> {
  const line = [await readStudy(db, id)];
  for (let from = line[0]?.start?.fork; from && line.length < MOST_LEGS; from = line[0]?.start?.fork) {
    if (!(await db.study.count({ where: { id: from.study } }))) break;
    line.unshift(await readStudy(db, from.study));
  }
  return line;
}

export async function joinedCurve(db: Database, id: string): Promise<Leg[]> {
  const line = await ancestry(db, id);
  return Promise.all(
    line.map(async (study, at) => {
      const { id, name, spec, start, progress } = study;
      const forked = line[at + 1]?.start?.fork?.changes.map(originOf);
      const onLine = new Set([0, ...(forked ?? progress.patch.map(originOf))]);
      const last = forked ? Math.max(0, ...forked) : Infinity;
      const candidates = (await allRows(db, study))
        .filter(({ number }) => number <= last)
        .map(({ number, score }) => ({ number, score, onLine: onLine.has(number) }));
      return { id, name, metric: scoreName(spec.objective), differs: start?.fork?.differs ?? [], candidates };
    }),
  );
}
