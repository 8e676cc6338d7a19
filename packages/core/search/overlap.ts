import type { Search } from './state';

/**
 * A script's proposal takes no longer than the harness around it: under the first time, or on a busy machine
 * about as long as a run. Past the second it is slow, whatever a run takes.
 */
const INSTANT_MS = 500;
const SLOW_MS = 10_000;
const MOST_IN_FLIGHT = 6;

/** How many candidates may be in flight at once. */
export function parallelism({ config, state }: Search): number {
  if (config.parallel !== undefined) return config.parallel;
  const { proposing, measuring, quickestProposalMs, climbUnits } = state.costs;
  const runMs = measuring.ms / Math.max(1, measuring.units);
  if ((quickestProposalMs ?? 0) < Math.max(INSTANT_MS, Math.min(SLOW_MS, 1.25 * runMs))) return 1;
  if ((state.conflicts ?? 0) > state.proposed / 8) return 1;
  const unitsEach = Math.max(1, climbUnits / state.proposed);
  const measuringMs = Math.max(1, unitsEach * runMs);
  const ratio = proposing.ms / proposing.units / measuringMs;
  if (ratio < 0.1) return 1;
  // Enough proposals to keep an exclusive evaluator busy, the one that it is measuring, and one to spare.
  return config.exclusive ? Math.min(MOST_IN_FLIGHT, Math.round(ratio) + 2) : MOST_IN_FLIGHT;
}

/** Whether an exclusive evaluator has a queue, so that a repeat of one candidate holds up the next. */
export function congested({ config, state }: Search): boolean {
  return config.exclusive && state.trials.filter((trial) => trial.stage === 'ready').length > 1;
}
