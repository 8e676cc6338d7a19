import { toMs } from '../study/units';
import { auditReserve } from './audit-plan';
import { confirmationOf } from './confirm';
import { gaugeOf } from './gauge';
import type { Search, Tally } from './state';
import { evaluationsOf, sizeOf } from './steps';
import type { Run, Step, StepResult } from './types';

/** One capped resource: what is left of it after the steps in flight, and what things cost in it. */
type Purse = {
  name: 'evaluations' | 'usd' | 'time';
  left: number;
  unit: number;
  run: number;
  proposal: number;
};

/** The most of a dollar cap that is held back for the confirmation, and the allowance for a patch that costs more to run. */
const CONFIRMATION_SHARE = 0.4;
const MARGIN = 1.1;
const HEADROOM_SHARE = 0.05;

function each(tally: Tally, resource: 'ms' | 'usd'): number {
  return tally.units === 0 ? 0 : tally[resource] / tally.units;
}

export function unitCost({ state }: Search, resource: 'ms' | 'usd'): number {
  return each(state.costs.measuring, resource);
}

/** How many runs or items a dollar cap allows the confirmation: its share, and once it is due, all that is left. */
export function confirmable(search: Search): number {
  const { config, state, spent } = search;
  const unit = unitCost(search, 'usd');
  if (config.stop.usd === undefined || unit === 0) return Infinity;
  const usd = state.phase === 'confirm' ? config.stop.usd - spent.usd : CONFIRMATION_SHARE * config.stop.usd;
  return Math.max(0, usd - headroom(search)) / unit / MARGIN;
}

/** A model call must fit under the cap at its worst case, so the last of the money cannot be spent. */
function headroom(search: Search): number {
  return unitCost(search, 'usd') === 0 ? 0 : HEADROOM_SHARE * (search.config.stop.usd ?? 0);
}

/** The dollars that only the confirmation may spend. */
export function heldUsd(search: Search): number {
  if (search.config.stop.usd === undefined || search.state.phase === 'confirm') return 0;
  return MARGIN * confirmationOf(search).size(search) * unitCost(search, 'usd') + headroom(search);
}

/** Books a finished step. The last confirmation is no part of `stop.evaluations`. */
export function account({ state }: Search, step: Step, result: StepResult): void {
  const { costs } = state;
  const add = (tally: Tally, units: number, { ms, usd }: { ms: number; usd: number }): void => {
    tally.units += units;
    tally.ms += ms;
    tally.usd += usd;
  };
  if (result.kind === 'propose') {
    add(costs.proposing, 1, result);
    costs.quickestProposalMs = Math.min(costs.quickestProposalMs ?? result.ms, result.ms);
  }
  if (result.kind !== 'measure' || step.kind !== 'measure') return;
  for (const [index, answer] of result.runs.entries()) {
    const size = sizeOf(step.runs.slice(index, index + 1));
    if (step.phase !== 'confirm') state.evaluations += answer.evaluations;
    if (step.phase === 'climb') costs.climbUnits += answer.evaluations / (state.rate?.unit ?? 1);
    if (step.phase === 'preflight') costs.preflightUnits += size;
    if (step.phase === 'audit') costs.auditUnits += size;
    if ('failure' in answer) continue;
    const unit = Math.max(1, Math.floor(answer.evaluations / size));
    state.rate ??= { unit, run: Math.max(0, answer.evaluations - unit * size) };
    add(costs.measuring, Math.min(size, answer.evaluations / state.rate.unit), answer);
  }
}

function purses(search: Search): Purse[] {
  const { config, state, spent } = search;
  const { evaluations, usd, time } = config.stop;
  const flying = { size: 0, runs: 0, proposals: 0 };
  for (const step of state.pending) {
    flying.size += step.size;
    flying.runs += step.runs;
    flying.proposals += Number(step.purpose === 'propose');
  }
  const all: Purse[] = [];
  if (evaluations !== undefined) {
    const left = evaluations - state.evaluations - state.forfeited - evaluationsOf(search, flying);
    all.push({ name: 'evaluations', left, ...(state.rate ?? { unit: 1, run: 0 }), proposal: 0 });
  }
  if (usd !== undefined) {
    const [unit, proposal] = [unitCost(search, 'usd'), each(state.costs.proposing, 'usd')];
    const promised = heldUsd(search) + flying.size * unit + flying.proposals * proposal;
    all.push({ name: 'usd', left: usd - spent.usd - promised, unit, run: 0, proposal });
  }
  if (time !== undefined) {
    const [unit, proposal] = [unitCost(search, 'ms'), each(state.costs.proposing, 'ms')];
    const queued = config.exclusive ? flying.size * unit : 0;
    all.push({ name: 'time', left: toMs(time) - spent.ms - queued, unit, run: 0, proposal });
  }
  return all;
}

function unitsIn({ left, unit }: Purse, aside: number): number {
  if (left - aside < -1e-9) return 0;
  return unit === 0 ? Infinity : Math.floor((left - aside) / unit + 1e-9);
}

function reserve(search: Search): number {
  return search.state.phase === 'climb' ? auditReserve(search) : 0;
}

/** How many more runs or items the caps allow, in so many runs. The climb leaves the audit's reserve alone. */
export function room(search: Search, runs = 1): number {
  const all = purses(search);
  if (all.length === 0) return Infinity;
  return Math.max(0, Math.min(...all.map((purse) => unitsIn(purse, runs * purse.run))) - reserve(search));
}

export function affords(search: Search, runs: Run[]): boolean {
  return sizeOf(runs) <= room(search, runs.length);
}

/** The cap that leaves no room to propose and judge one more candidate, if any. */
export function spentCap(search: Search): Purse['name'] | undefined {
  const all = purses(search);
  if (all.length === 0) return undefined;
  const candidates = search.state.trials.length + 1;
  const needed = candidates * gaugeOf(search).appetite(search).least + reserve(search);
  return all.find((purse) => unitsIn(purse, purse.proposal + candidates * purse.run) < needed)?.name;
}

/** The caps that will end the climb before its candidates run out. */
function binding(search: Search): Purse[] {
  const { config, state } = search;
  const { candidates, stall } = config.stop;
  const toCome = Math.min((candidates ?? Infinity) - state.proposed + 1, 3 * (stall ?? Infinity));
  const { ample } = gaugeOf(search).appetite(search);
  return purses(search).filter(
    ({ left, unit, proposal }) => unit > 0 && toCome * (proposal + ample * unit) > left,
  );
}

/**
 * What a new proposal costs, in runs or items, under the cap that will end the climb: that is what settling
 * a doubt competes with. Infinite when the candidates will run out first, so that each deserves a full hearing.
 */
export function proposalPrice(search: Search): number {
  return Math.min(...binding(search).map(({ unit, proposal }) => proposal / unit));
}

/** What the climb has cost, in runs or items: under a cap on time or money, its proposals count too. */
export function climbCost(search: Search): number {
  const { climbUnits, auditUnits } = search.state.costs;
  const costs = binding(search).map(({ name, unit }) =>
    name === 'evaluations'
      ? climbUnits
      : search.spent[name === 'usd' ? 'usd' : 'ms'] / unit - auditUnits - search.state.costs.preflightUnits,
  );
  return costs.length === 0 ? climbUnits : Math.min(...costs);
}
