import { isDeepStrictEqual } from 'node:util';
import { NotFound, Refusal } from '#core/errors';
import { count } from '#core/format';
import { MOST_VERSIONS, originOf, versionNumber } from '#core/tree/versions';
import type { Selection } from '#core/views/candidate';
import type { ErrandOutput } from '#core/views/errand';
import type { ReviewInput } from '#core/views/review';
import { json, type Transaction } from '../database';
import { ask } from '../errands';
import type { Candidate } from '../generated/client';
import type { Store } from '../store';
import { advance } from './advance';
import { readStudy, refuseImported, type StudyRow } from './rows';
import { transition } from './transition';
import type { Turn } from './turn';

type Reviewed = Omit<Candidate, 'selection'> & { selection: Selection | null };

export async function reviewedCandidate(db: Transaction, study: StudyRow, number: number): Promise<Reviewed> {
  refuseImported(study, 'review');
  const candidate = number > 0 && (await db.candidate.findFirst({ where: { studyId: study.id, number } }));
  if (!candidate) throw new NotFound(`This study has no candidate ${number} to review.`);
  return candidate as Reviewed;
}

/** Rejecting hunks approves the rest, so it takes nothing from a change that is not in the patch. */
async function withoutHunks(
  store: Store,
  { progress }: StudyRow,
  { studyId, number, decision, selection }: Reviewed,
  rejected: number[],
): Promise<ReviewInput> {
  if (selection && !selection.hunks)
    throw new Refusal(`Candidate ${number} was edited by hand. Edit it again, or undo that first.`);
  const all = (await ask(store, 'hunks', { studyId, number })).hunks.map((hunk) => hunk.number);
  const unknown = rejected.find((hunk) => !all.includes(hunk));
  if (unknown)
    throw new Refusal(`There is no hunk ${unknown}: this change has ${count(all.length, 'hunk')}.`);
  const taken = selection?.hunks ?? (decision === 'approve' || progress.patch.includes(number) ? all : []);
  const hunks = taken.filter((hunk) => !rejected.includes(hunk));
  return hunks.length > 0 ? { decision: 'approve', hunks } : { decision: 'reject' };
}

/** The number of a version of a change, which is stored unless it already is. */
async function storeVersion(
  { tx, study }: Turn,
  { studyId, number, hypothesis, parent }: Reviewed,
  { change, ...shown }: ErrandOutput<'revise'>,
): Promise<number> {
  const versions = await tx.candidate.findMany({
    where: { studyId, number: { gte: versionNumber(number, MOST_VERSIONS), lte: versionNumber(number, 1) } },
    select: { number: true, change: true },
  });
  const known = versions.find((version) => isDeepStrictEqual(version.change, change));
  if (known) return known.number;
  if (versions.length === MOST_VERSIONS)
    throw new Refusal(`Candidate ${number} already has ${MOST_VERSIONS} versions, the most there can be.`);
  const version = versionNumber(number, versions.length + 1);
  const { revision } = study;
  await tx.candidate.createMany({
    data: {
      ...shown,
      studyId,
      number: version,
      hypothesis,
      parent,
      revision,
      change: json(change as object),
    },
  });
  return version;
}

/** What a worker must build or pass through the guards before an approval; null for a whole kept change. */
async function revisionFor(
  store: Store,
  { studyId, number, verdict, selection }: Reviewed,
  { decision, hunks, files }: ReviewInput,
): Promise<ErrandOutput<'revise'> | null> {
  if (decision !== 'approve' || (!hunks && !files && (verdict === 'keep' || verdict === null))) return null;
  if (!hunks && !files && verdict === 'crash')
    throw new Refusal(`Candidate ${number} crashed. Take some of its hunks, or mend it by hand.`);
  return ask(store, 'revise', { studyId, number, from: selection?.version ?? number, hunks, files });
}

/** Records a decision. If that changes the patch, the new one is merged, checked and measured. */
export async function reviewCandidate(
  store: Store,
  id: string,
  number: number,
  { comment = '', by, ...given }: ReviewInput & { by: string },
): Promise<void> {
  const before = await readStudy(store.db, id);
  const candidate = await reviewedCandidate(store.db, before, number);
  const pending = candidate.verdict === null;
  if (pending && (given.hunks || given.files || !given.decision))
    throw new Refusal(
      `Candidate ${number} has not been measured: it can only be let run, or rejected whole.`,
    );
  const input =
    given.decision === 'reject' && given.hunks
      ? await withoutHunks(store, before, candidate, given.hunks)
      : given;
  const { decision } = input;
  const revision = await revisionFor(store, candidate, input);

  await transition(store, id, async (turn) => {
    const { tx, study } = turn;
    const { verdict } = await reviewedCandidate(tx, study, number);
    if (pending && (verdict !== null || !study.progress.waiting?.includes(number)))
      throw new Refusal(`Candidate ${number} does not wait to be run. Review it once it has its verdict.`);
    const version =
      revision && !isDeepStrictEqual(revision.change, candidate.change)
        ? await storeVersion(turn, candidate, revision)
        : undefined;
    const hunks = input.hunks ? [...new Set(input.hunks)].sort((a, b) => a - b) : null;
    const selection = version === undefined ? null : { version, hunks };
    await tx.review.create({
      data: { studyId: id, number, decision, selection: selection ?? undefined, comment, by },
    });
    // Letting a candidate run approves neither its results nor its flags.
    if (!pending || decision === 'reject') turn.setCandidate(number, { decision, selection });
    await turn.save();
    const rejected = await tx.candidate.findMany({
      where: { studyId: id, verdict: 'keep', decision: 'reject' },
      select: { number: true },
    });
    await advance(turn, {
      kind: 'review',
      rejected: rejected.map((row) => row.number),
      ruling: { candidate: number, decision, version },
    });
  });
}

/** Opens the test split for the previewed patch. That is one more look, and widens the interval. */
export function finaliseStudy(store: Store, id: string): Promise<void> {
  return transition(store, id, async (turn) => {
    const { final, preview } = turn.study.progress;
    if (final) return;
    if (!preview) throw new Refusal('There is no previewed patch to finalise.');
    await advance(turn, { kind: 'finalise' });
  });
}

/** The candidates whose changes the patch holds, in whole or in part. */
export function candidatesInPatch({ progress }: Pick<StudyRow, 'progress'>): number[] {
  return progress.patch.map(originOf);
}
