// What each kind of step writes when it ends.

import type { Flag } from '#core/flags/flag';
import { followed } from '#core/search/proposal';
import type { Note, Step, StepResult } from '#core/search/types';
import type { Metrics } from '#core/study/objective';
import type { ParameterValue } from '#core/study/parameter';
import type { Base } from '#core/tree/base';
import type { Change } from '#core/tree/change';
import { Prisma } from '../generated/client';
import type { Store } from '../store';
import { advance } from './advance';
import type { StudyRow, Timings } from './rows';
import { type Claim, finishStep } from './steps';
import type { Turn } from './turn';

type StepOf<Kind> = Extract<Step, { kind: Kind }>;
type ResultOf<Kind> = Extract<StepResult, { kind: Kind }>;

function addNotes({ study, set }: Turn, notes: Note[]): void {
  const fresh = notes.filter((note) => !study.notes.some(({ kind }) => kind === note.kind));
  if (fresh.length > 0) set({ notes: [...study.notes, ...fresh] });
}

export type Preparation = {
  base: Base;
  items: StudyRow['items'];
  treeHash: string;
  values?: ParameterValue[];
  notes: Note[];
};

export function finishPreparation(
  store: Store,
  claim: Claim,
  { base, items, notes, ...baseline }: Preparation,
): Promise<void> {
  return finishStep(store, claim, async (turn) => {
    const { id: studyId, revision } = turn.study;
    await turn.tx.candidate.createMany({
      data: { studyId, number: 0, hypothesis: 'Baseline', change: [], revision, ...baseline },
    });
    turn.set({ base, items });
    addNotes(turn, notes);
    await advance(turn, { kind: 'start' });
  });
}

export function refuseStudy(
  store: Store,
  claim: Claim,
  message: string,
  notes: Note[],
  log?: string,
): Promise<void> {
  return finishStep(store, claim, async (turn) => {
    addNotes(turn, notes);
    turn.set({ status: 'failed', halt: { kind: 'refused', message, log } });
  });
}

export type CandidateRecord = {
  hypothesis: string;
  brief: string;
  programVersion?: number;
  reply: string;
  change: Change;
  treeHash?: string;
  diff?: string;
  added?: number;
  removed?: number;
  values?: ParameterValue[];
  failureLog?: string;
};

export const NOT_PROPOSED: CandidateRecord = { hypothesis: 'Not proposed', brief: '', reply: '', change: [] };

/** `written` is null when the proposer is exhausted. A repeat of an earlier tree is never measured. */
export function finishProposal(
  store: Store,
  claim: Claim,
  step: StepOf<'propose'>,
  result: ResultOf<'propose'>,
  written: CandidateRecord | null,
): Promise<void> {
  return finishStep(
    store,
    claim,
    async (turn) => {
      const { study } = turn;
      let { proposed } = result;
      if (proposed.outcome === 'change') {
        const twin = await turn.findRare<{ number: number }>(Prisma.sql`
        WITH same AS MATERIALIZED (
          SELECT number FROM "Candidate" WHERE "studyId" = ${study.id} AND "treeHash" = ${written?.treeHash})
        SELECT number FROM same ORDER BY number LIMIT 1`);
        const name = twin?.number === 0 ? 'the baseline' : `candidate ${twin?.number}`;
        if (twin) proposed = { outcome: 'unusable', verdict: 'discard', reason: `it repeats ${name}` };
      }
      const fillsGap = !step.repair && study.search && followed(study.search, step.candidate);
      const record = written ?? (fillsGap ? NOT_PROPOSED : null);
      if (record && step.repair) {
        turn.setCandidate(step.candidate, await repaired(turn, step, record, proposed.outcome === 'change'));
      } else if (record) {
        turn.addCandidate({ ...record, number: step.candidate, parent: step.parent });
        turn.set({ proposals: study.proposals + 1 });
      }
      await advance(turn, { kind: 'result', id: claim.number, step, result: { ...result, proposed } });
    },
    result.usd,
  );
}

/** Both exchanges stay on record. A repair that came to nothing leaves the crashed change in place. */
async function repaired(
  { tx, study }: Turn,
  step: StepOf<'propose'>,
  record: CandidateRecord,
  usable: boolean,
): Promise<Partial<CandidateRecord> & { parent?: number[] }> {
  const first = await tx.candidate.findFirstOrThrow({ where: { studyId: study.id, number: step.candidate } });
  const divider = `\n\n───── ${step.conflict ? 'After a conflict' : 'Repair'} ─────\n\n`;
  return {
    ...(usable && { ...record, parent: step.parent, hypothesis: first.hypothesis }),
    brief: first.brief + divider + record.brief,
    reply: first.reply + divider + record.reply,
  };
}

/** What a measuring step learnt besides its scores. */
export type Findings = {
  candidates: Map<number, { metrics?: Metrics; failureLog?: string; flags?: Flag[] }>;
  timings: Timings;
  notes: Note[];
};

export function finishMeasuring(
  store: Store,
  claim: Claim,
  step: StepOf<'measure'>,
  result: ResultOf<'measure'>,
  findings: Findings & { usd: number },
): Promise<void> {
  return finishStep(
    store,
    claim,
    async (turn) => {
      for (const [number, data] of findings.candidates) turn.setCandidate(number, data);
      if (step.phase === 'preflight') turn.set({ timings: { ...findings.timings, ...turn.study.timings } });
      addNotes(turn, findings.notes);
      await advance(turn, { kind: 'result', id: claim.number, step, result });
    },
    findings.usd,
  );
}

export function finishRelating(
  store: Store,
  claim: Claim,
  step: StepOf<'relate'>,
  result: ResultOf<'relate'>,
): Promise<void> {
  return finishStep(store, claim, (turn) =>
    advance(turn, { kind: 'result', id: claim.number, step, result }),
  );
}
