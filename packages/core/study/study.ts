import * as z from 'zod';
import { DatasetEntry, DatasetSpec } from './dataset';
import { CheckSpec, EvaluatorSpec } from './evaluator';
import { listOf, Name, text } from './fields';
import { LimitSpec, ObjectiveSpec } from './objective';
import { ProposerSpec } from './proposer';
import { SandboxSpec } from './sandbox';
import { StopSpec } from './stop';
import { TargetSpec } from './target';

const ProgramText = text(200_000);
const Program = z.strictObject({ text: ProgramText });
const Reference = z.strictObject({ name: Name, text: text(500_000) });

/** A study that stands alone, as the form, the API and the database hold it. */
export const StudySpec = z.strictObject({
  name: Name.optional(),
  target: TargetSpec,
  program: Program.optional(),
  references: z.array(Reference).max(20).optional().describe('Documents that the proposer may read'),
  dataset: DatasetSpec.optional(),
  proposer: ProposerSpec,
  evaluators: z.array(EvaluatorSpec).min(1).max(20),
  checks: z.array(CheckSpec).max(50).optional(),
  objective: ObjectiveSpec,
  limits: z.array(LimitSpec).max(50).optional(),
  stop: StopSpec.optional(),
  parallel: z.int().min(1).max(64).optional().describe('Proposals in flight at once'),
  review: z
    .enum(['end', 'keep', 'candidate'])
    .optional()
    .describe('When a person reviews: at the end, at each keep, or before each candidate runs'),
  seed: z.int().min(0).max(2_147_483_647).optional(),
  sandbox: SandboxSpec.optional(),
});
export type StudySpec = z.infer<typeof StudySpec>;

/** A study file may also point at files beside it, which the command line reads in. */
export const StudyFile = StudySpec.extend({
  program: z.union([text(1000), Program]).optional(),
  references: listOf(z.union([text(1000), Reference]), 20).optional(),
  dataset: DatasetEntry.optional(),
});
export type StudyFile = z.infer<typeof StudyFile>;
