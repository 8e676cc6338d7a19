import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import { Refusal } from '#core/errors';
import type { Progress, SearchEvent } from '#core/search/types';
import { scoreName } from '#core/study/objective';
import type { StudySpec } from '#core/study/study';
import type { Steering } from '#core/views/study';
import { json } from '../database';
import { planSplits } from '../datasets/freeze';
import { announce } from '../events';
import type { Prisma } from '../generated/client';
import { versionProgram } from '../steering/program';
import type { Store } from '../store';
import { advance } from './advance';
import { noSuchStudy, refuseImported, type StepBody } from './rows';
import { transition } from './transition';
import type { Turn } from './turn';

export const NOT_STARTED: Progress = {
  phase: 'preflight',
  done: false,
  stopReason: null,
  refusal: null,
  baseline: null,
  noise: null,
  patch: [],
  final: null,
  evaluations: 0,
  notes: [],
};

export const newStudyId = (): string => randomBytes(6).toString('hex');

/** With `hold`, the study pauses once preflight has passed. */
export async function createStudy(
  store: Store,
  given: StudySpec,
  hold = false,
  fork?: Pick<Prisma.StudyCreateInput, 'start' | 'notes'>,
): Promise<string> {
  const { dataset } = given;
  // Splits that the data cannot give are refused at once, and the study's file names its version.
  const spec = dataset
    ? { ...given, dataset: { ...dataset, version: (await planSplits(store.db, dataset)).version } }
    : given;
  const id = newStudyId();
  const name =
    spec.name ??
    `${basename(spec.target.repo ?? spec.dataset?.name ?? 'files', '.git')}: ${scoreName(spec.objective)}`;
  const body: StepBody = { kind: 'prepare' };
  await store.db.study.create({
    data: {
      ...fork,
      id,
      name,
      hold,
      spec: json(spec),
      progress: NOT_STARTED,
      steps: { create: { number: 0, body } },
    },
  });
  await transition(store, id, async ({ queue }) => queue.push(0));
  return id;
}

/** Steps that are running finish, so that what they cost is not lost; no other starts. */
export function pauseStudy(store: Store, id: string): Promise<void> {
  return transition(store, id, async ({ study, set }) => {
    if (study.status === 'paused' && !study.halt?.resumes) return;
    if (study.status !== 'running' && study.status !== 'paused')
      throw new Refusal(`This study has ${study.status}, so it cannot pause.`);
    set({ status: 'paused', halt: { kind: 'user', message: 'Paused on request.' } });
  });
}

export function resumeStudy(store: Store, id: string): Promise<void> {
  return transition(store, id, async (turn) => {
    await resume(turn);
    await reconsiderWaiting(turn);
  });
}

/** A study that waits for a decision goes on, or goes back to waiting, as its review mode now says. */
async function reconsiderWaiting(turn: Turn): Promise<void> {
  if (turn.study.progress.waiting?.length) await advance(turn, { kind: 'start' });
}

export async function resume({ tx, study, set, queue }: Turn): Promise<void> {
  if (study.status === 'running') return;
  if (study.status !== 'paused') throw new Refusal(`This study has already ${study.status}.`);
  set({ status: 'running', halt: null, archived: false });
  const steps = await tx.step.updateManyAndReturn({
    where: { studyId: study.id },
    data: { faults: 0, notBefore: new Date(0) },
    select: { number: true },
  });
  queue.push(...steps.map((step) => step.number));
}

export type Stop = Omit<Extract<SearchEvent, { kind: 'stop' }>, 'kind'>;

/** Ends the climb. What was kept is still audited and confirmed. */
export function stopStudy(store: Store, id: string, stop: Stop): Promise<void> {
  return transition(store, id, async (turn) => {
    const { tx, study, set } = turn;
    if (stop.reason === 'user') await resume(turn);
    // Half a comparison says nothing, so at its cap it pauses until that is raised.
    else if (study.comparison) return;
    set({ hold: false });
    if (study.search) return advance(turn, { kind: 'stop', ...stop });
    await tx.step.deleteMany({ where: { studyId: id } });
    await announce(tx, { kind: 'cancel', id });
    set({
      status: 'finished',
      halt: null,
      progress: { ...study.progress, done: true, stopReason: stop.reason },
    });
  });
}

export function steerStudy(store: Store, id: string, steering: Steering, by: string): Promise<void> {
  return transition(store, id, async (turn) => {
    const { study, set } = turn;
    refuseImported(study, 'program or budget');
    if (steering.proposer && study.spec.proposer.kind !== 'model')
      throw new Refusal('No model proposes for this study. Duplicate it to choose another kind of proposer.');
    if (steering.program) await versionProgram(turn, steering.program.text, by);
    const { parallel = study.spec.parallel } = steering;
    set({
      spec: { ...study.spec, ...steering, parallel: parallel ?? undefined },
      name: steering.name ?? study.name,
    });
    await reconsiderWaiting(turn);
  });
}

export function archiveStudy(store: Store, id: string, archived: boolean): Promise<void> {
  return transition(store, id, async ({ study, set }) => {
    if (archived && study.status === 'running')
      throw new Refusal('This study is running. Stop or pause it before you archive it.');
    set({ archived });
  });
}

export async function deleteStudy(store: Store, id: string): Promise<void> {
  const { count } = await store.db.study.deleteMany({ where: { id } });
  if (count === 0) throw noSuchStudy(id);
  await announce(store.db, { kind: 'cancel', id });
  await announce(store.db, { kind: 'study', id });
}
