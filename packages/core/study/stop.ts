import * as z from 'zod';
import { Duration } from './units';

export const StopSpec = z.strictObject({
  candidates: z.int().min(0).optional().describe('Proposals, not counting the baseline'),
  stall: z.int().positive().optional().describe('Proposals since the last keep'),
  target: z.number().optional().describe('A score that is good enough'),
  time: Duration.optional().describe('Running time, pauses left out'),
  usd: z.number().positive().optional(),
  evaluations: z.int().positive().optional().describe('Command runs or items, before the last confirmation'),
});
export type StopSpec = z.infer<typeof StopSpec>;

export const StopReason = z.enum([...StopSpec.keyof().options, 'user', 'exhausted']);
export type StopReason = z.infer<typeof StopReason>;

/** In force only when a study names no rule at all. */
export const DEFAULT_STOP: StopSpec = { candidates: 50, stall: 20, time: '8h' };

export function stopRules(stop: StopSpec = {}): StopSpec {
  return Object.values(stop).some((rule) => rule !== undefined) ? stop : DEFAULT_STOP;
}
