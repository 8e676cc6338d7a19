import * as z from 'zod';
import { Holder } from '../roles';
import { EvaluatorSpec } from '../study/evaluator';
import { text } from '../study/fields';
import { TargetSpec } from '../study/target';

export const SecretInput = z.strictObject({ value: text(100_000).min(1) });
export const SecretView = z.object({ name: z.string(), updatedAt: z.string() });
export type SecretView = z.infer<typeof SecretView>;

export const TokenView = Holder.extend({ createdAt: z.string() });
export type TokenView = z.infer<typeof TokenView>;

export const WorkerView = z.object({
  id: z.string(),
  host: z.string(),
  slots: z.int(),
  labels: z.array(z.string()),
});

/** What can be saved under a name and used again, by kind. */
export const DEFINITIONS = { target: TargetSpec, evaluator: EvaluatorSpec };
export const DefinitionKind = z.object(DEFINITIONS).keyof();
export type DefinitionKind = z.infer<typeof DefinitionKind>;

export const DefinitionView = z.object({
  name: z.string(),
  version: z.int(),
  body: z.record(z.string(), z.unknown()).describe('As in a study'),
  createdAt: z.string(),
});
export type DefinitionView = z.infer<typeof DefinitionView>;
