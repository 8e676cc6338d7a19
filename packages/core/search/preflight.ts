import { mean, standardDeviation } from 'simple-statistics';
import { count, figure } from '../format';
import { AUDIT_SHARE } from './audit-plan';
import { affords } from './budget';
import { DETECTABLE } from './diagnosis';
import { gaugeOf } from './gauge';
import { finalSplit } from './items/confirmation';
import { brokenLimit } from './limits';
import { note, type Search } from './state';
import { measure, type Outcome, sizeOf } from './steps';
import type { Failure } from './types';

function refuse({ state }: Search, { kind, reason }: Failure): void {
  state.refusal = { kind, reason };
  state.done = true;
}

function auditPlan(search: Search): string | null {
  if (!search.config.dataset && !gaugeOf(search).noise(search)) return null;
  return `An audit of doubtful keeps may add up to ${AUDIT_SHARE * 100}% to the climb's cost; that is reserved from any budget.`;
}

/** Assumes that a patch moves the items' scores about as much as they differ from each other. */
function power(search: Search): string | null {
  if (!search.config.dataset) return null;
  const split = finalSplit(search);
  const items = search.config.dataset[split];
  const scores = search.state.items?.validation.map(({ score }) => score) ?? [];
  const spread = scores.length > 0 && standardDeviation(scores);
  const gain = figure((DETECTABLE * (spread || 0.5)) / Math.sqrt(items), 2);
  const holdout = split === 'test' ? '' : ' With no test split, the gain holds for these cases only.';
  return `${count(items, `${split} item`)} can confirm a gain of about ${gain} or more${spread ? '' : ', on a scale of 0 to 1'}.${holdout}`;
}

/** Checks and measures the baseline until its noise is known; then the climb may begin. */
export function planPreflight(search: Search): void {
  const { state } = search;
  if (state.pending.length > 0) return;
  const gauge = gaugeOf(search);
  const runs = state.halted && state.baseline !== null ? [] : gauge.survey(search);
  if (runs.length > 0 && !affords(search, runs)) {
    const needed = count(sizeOf(runs), 'evaluation');
    refuse(search, {
      kind: 'check',
      reason: `\`stop\` leaves less than the ${needed} that it takes to measure them`,
    });
    return;
  }
  if (runs.length > 0) {
    measure(search, 'survey', runs, { check: state.baseline === null ? [[]] : [] });
    return;
  }
  const means = Object.entries(state.baselineMetrics).flatMap(([metric, values]) =>
    values.length > 0 ? [[metric, mean(values)]] : [],
  );
  const broken = brokenLimit(search, { metrics: Object.fromEntries(means), runs: means.length });
  if (broken) {
    refuse(search, { kind: 'check', reason: broken });
    return;
  }
  gauge.plan(search);
  note(search, 'audit', auditPlan(search));
  note(search, 'power', power(search));
  state.sound = true;
  state.phase = 'climb';
}

export function foldPreflight(search: Search, { observed, failures }: Outcome): void {
  if (failures[0]) {
    refuse(search, failures[0]);
    return;
  }
  const gauge = gaugeOf(search);
  gauge.record(search, observed);
  search.state.baseline = gauge.best(search);
}
