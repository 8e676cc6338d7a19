import * as z from 'zod';
import { ModelSpec } from './model';
import { ParameterSpec } from './parameter';
import { PresetSpec, refuseSubscription } from './preset';
import { CommandSpec } from './sandbox';

export const ModelProposer = ModelSpec.extend({
  kind: z.literal('model'),
  context: z.int().min(1000).optional().describe('The most tokens that one request may hold'),
});

export const ProposerSpec = z.discriminatedUnion('kind', [
  CommandSpec.partial({ run: true })
    .extend({ kind: z.literal('command'), ...PresetSpec.partial().shape })
    .refine(({ run, preset }) => (run === undefined) !== (preset === undefined), {
      error: 'give either run or preset',
    })
    .refine(({ preset, model }) => preset || !model, { path: ['model'], error: 'works only with a preset' })
    .superRefine(refuseSubscription),
  ModelProposer,
  z.strictObject({ kind: z.literal('parameters'), parameters: z.array(ParameterSpec).min(1).max(100) }),
  z.strictObject({ kind: z.literal('external') }),
]);
export type ProposerSpec = z.infer<typeof ProposerSpec>;
