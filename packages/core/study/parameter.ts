import * as z from 'zod';
import { Name, RepoPath, text } from './fields';

export const ParameterValue = z.union([z.number(), text(2000), z.boolean()]);
export type ParameterValue = z.infer<typeof ParameterValue>;

export const ParameterSpec = z
  .strictObject({
    file: RepoPath,
    name: Name.describe('A dotted path in JSON or YAML, or the name of a constant in source'),
    min: z.number().optional(),
    max: z.number().optional(),
    step: z.number().positive().optional(),
    log: z.boolean().optional(),
    choices: z.array(ParameterValue).min(2).max(200).optional(),
  })
  .refine(
    ({ min, max, choices }) =>
      choices ? min === undefined && max === undefined : min !== undefined && max !== undefined && min < max,
    { error: 'give either choices, or min and a larger max' },
  )
  .refine(({ log, min = 0 }) => !log || min > 0, { error: 'log needs a min above 0' });
export type ParameterSpec = z.infer<typeof ParameterSpec>;
