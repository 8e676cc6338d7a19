// All that a proposer's token can reach. Nothing here tells more than a brief does.
import { NotFound, Refusal } from '#core/errors';
import type { Changes } from '#core/search/types';
import type { Brief } from '#core/study/brief';
import { briefToMarkdown } from '#core/study/brief-markdown';
import type { NextBrief, OfferView, OpenStudy, Outcome, Submission } from '#core/views/proposal';
import { type Database, json, type Transaction } from '../database';
import { ask } from '../errands';
import type { Offer } from '../generated/client';
import type { Store } from '../store';
import { historyFor } from './history';
import { answerOffer, awaitedCandidates, notAwaited, UNANSWERED } from './offers';
import { readStudy, type StudyRow } from './rows';

/** How long a brief is kept from other tokens. */
const RESERVED_MS = 30 * 60_000;

export async function openStudies(db: Database): Promise<OpenStudy[]> {
  const awaited = await awaitedCandidates(db);
  const studies = await db.study.findMany({
    where: {
      status: { in: ['running', 'paused'] },
      archived: false,
      spec: { path: ['proposer', 'kind'], equals: 'external' },
    },
    select: { id: true, name: true, status: true },
    orderBy: { createdAt: 'desc' },
  });
  return studies.map((study) => ({ ...study, awaited: awaited.get(study.id) ?? [] }));
}

async function externalStudy(db: Database, id: string): Promise<StudyRow> {
  const study = await readStudy(db, id);
  if (study.imported || study.spec.proposer.kind !== 'external')
    throw new Refusal('This study takes no proposals. Those that do have `proposer: { kind: external }`.');
  return study;
}

async function openOffer(db: Database, studyId: string, candidate: number): Promise<Offer> {
  const offer = await db.offer.findFirst({ where: { studyId, candidate, ...UNANSWERED } });
  if (!offer) throw notAwaited(candidate);
  return offer;
}

export async function parentOf(
  db: Database,
  studyId: string,
  candidate: number,
): Promise<{ studyId: string; parent: Changes }> {
  return { studyId, parent: (await openOffer(db, studyId, candidate)).parent };
}

/** Verdicts may have come, and the program may have changed, while the brief waited. What is shown is kept. */
export async function readOffer(db: Database, studyId: string, candidate: number): Promise<OfferView> {
  const study = await externalStudy(db, studyId);
  const { spec, base, programVersion } = study;
  const { brief, parent, step } = await openOffer(db, studyId, candidate);
  const data: Brief = {
    ...(brief as Brief),
    ...(await historyFor(db, study, { candidate, parent })),
    program: spec.program?.text ?? '',
    programVersion,
  };
  await db.offer.updateMany({ where: { studyId, step, ...UNANSWERED }, data: { brief: json(data) } });
  const place = { commit: base?.commit ?? null, prefix: base?.prefix ?? '' };
  return { candidate, parent, data, brief: briefToMarkdown(data), ...place };
}

/**
 * Takes a brief that nobody has. Once the study waits for nothing but proposals, it gives a token one of its
 * own again, so that an agent which lost its place can go on.
 */
async function takeOffer(db: Transaction, studyId: string, by: string): Promise<number | undefined> {
  const [taken] = await db.$queryRaw<{ candidate: number }[]>`
    UPDATE "Offer" SET "takenBy" = ${by}, "takenAt" = now()
    WHERE "studyId" = ${studyId} AND step = (
      SELECT step FROM "Offer" WHERE "studyId" = ${studyId} AND submission IS NULL AND (
        "takenAt" IS NULL OR "takenAt" < ${new Date(Date.now() - RESERVED_MS)}
        OR "takenBy" = ${by} AND NOT EXISTS (
          SELECT FROM "Step" s LEFT JOIN "Offer" o ON o."studyId" = s."studyId" AND o.step = s.number
          WHERE s."studyId" = ${studyId} AND (o."takenAt" IS NULL OR o.submission IS NOT NULL)))
      ORDER BY "takenAt" NULLS FIRST, candidate LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING candidate`;
  return taken?.candidate;
}

/** A halt's own words stay out, since a fault's message may quote an item. */
export async function nextBrief(db: Database, id: string, by: string): Promise<NextBrief> {
  const { status, progress } = await externalStudy(db, id);
  if (status === 'failed') return { state: 'ended', message: 'Preflight refused this study.' };
  if (progress.stopReason)
    return { state: 'ended', message: `The climb is over: it stopped on ${progress.stopReason}.` };
  if (status === 'paused')
    return { state: 'paused', message: 'The study is paused until an admin resumes it.' };
  const candidate = await takeOffer(db, id, by);
  return candidate === undefined
    ? { state: 'busy', message: 'No brief is free yet: Belay is measuring, or others hold them. Ask again.' }
    : { state: 'open', ...(await readOffer(db, id, candidate)) };
}

/** A proposal that is refused leaves the candidate waiting. */
export async function submitProposal(
  store: Store,
  { id, number, by }: { id: string; number: number; by: string },
  { hypothesis, ...edits }: Submission,
): Promise<void> {
  await externalStudy(store.db, id);
  const parent = await parentOf(store.db, id, number);
  const { change } = await ask(store, 'editParent', { ...parent, edits: JSON.stringify(edits) });
  await answerOffer(store, id, number, { hypothesis, change, reply: `Submitted by ${by}.` });
}

export async function outcomeOf(db: Database, studyId: string, number: number): Promise<Outcome> {
  const { status } = await externalStudy(db, studyId);
  // The offer is read first, as it goes in the transaction that makes the candidate.
  const submitted = await db.offer.count({ where: { studyId, candidate: number, NOT: UNANSWERED } });
  const row = await db.candidate.findFirst({
    where: { studyId, number },
    select: { verdict: true, reason: true, score: true, failureLog: true },
  });
  if (!row && !submitted) throw new NotFound(`No proposal was taken for candidate ${number}.`);
  const { verdict = null, reason = null, score = null, failureLog = null } = row ?? {};
  return { status, verdict, reason, score, log: verdict && verdict !== 'keep' ? failureLog : null };
}
