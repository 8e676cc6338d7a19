// The audit asks again about the keeps that the climb left in doubt, in rounds, and drops those that show nothing.
import { zOf } from '../statistics/estimate';
import { auditReserve, auditUnits, doubtful } from './audit-plan';
import { affords, room } from './budget';
import { gaugeOf } from './gauge';
import { brokenLimit, limitedOf } from './limits';
import { inLine, price, redrawLine, relate } from './line';
import { type Audit, type Kept, type Search, sameTree } from './state';
import { cancel, measure, type Outcome } from './steps';
import type { Changes } from './types';
import { estimated, numbered, sentence } from './words';

/** Clear losses running that undo the pruning: one may be an outlier. */
const LOSSES = 2;
/** Past so many dropped changes, a loss is likely the sum of a few small gains among them. */
const MANY = 20;

function auditOf(search: Search): Audit {
  const { state } = search;
  state.audit ??= {
    round: [],
    doomed: [],
    losses: 0,
    until: state.stopReason ? null : state.costs.auditUnits + auditReserve(search),
  };
  return state.audit;
}

function members(search: Search, changes: Changes): Kept[] {
  return inLine(search).filter(({ candidate }) => changes.includes(candidate));
}

/** The line without the changes that the audit means to drop. */
function pruned(search: Search): Changes {
  const { doomed } = auditOf(search);
  return search.state.line.filter((change) => !doomed.includes(change));
}

/** The doubtful changes that can be switched off: no other needs them. Dropping one may free the one that it needs. */
function switchable(search: Search): Kept[] {
  const needed = new Set(members(search, pruned(search)).flatMap(({ needs }) => needs ?? []));
  return doubtful(search).filter(({ candidate }) => !needed.has(candidate));
}

/** Settles a change: it is audited no further, and `finding` is what its pricing will say. */
function close(change: Kept, finding: string | null): void {
  Object.assign(change, { doubt: 0, finding, effect: change.found ?? change.effect });
  delete change.found;
  delete change.idle;
  delete change.witnesses;
}

function rule(search: Search, change: Kept): void {
  if (!gaugeOf(search).auditor.holds(search, change)) auditOf(search).doomed.push(change.candidate);
  close(change, change.finding ?? `its effect was ${estimated(change.effect)} in the climb`);
}

/** Measures what the budget allows; the rest is judged by what is known. Returns whether a round has begun. */
function nextRound(search: Search): boolean {
  const { auditor } = gaugeOf(search);
  for (let doubts = switchable(search); doubts.length > 0; doubts = switchable(search)) {
    const units = Math.min(
      auditUnits(search),
      room(search, doubts.length),
      (auditOf(search).until ?? Infinity) - search.state.costs.auditUnits,
    );
    const round = auditor.round(search, pruned(search), doubts, units);
    if (round && affords(search, round.runs)) {
      const trees = new Map(round.runs.map(({ tree }) => [String(tree), tree]));
      trees.delete(String(search.state.line));
      auditOf(search).round = round.changes;
      measure(search, 'design', round.runs, { check: [...trees.values()] });
      return true;
    }
    for (const change of doubts) rule(search, change);
  }
  return false;
}

export function foldDesign(search: Search, { observed, failures }: Outcome): void {
  const changes = members(search, auditOf(search).round);
  if (!failures[0]) {
    for (const change of gaugeOf(search).auditor.weigh(search, changes, observed)) rule(search, change);
    return;
  }
  // A change is needed in a way that merging does not show. It is the one most often missing where a subset failed.
  const blame = changes.map(
    ({ candidate }) => failures.filter(({ tree }) => !tree.includes(candidate)).length,
  );
  for (const change of changes.filter((_, at) => blame[at] === Math.max(...blame)))
    close(change, `the rest failed without it: ${failures[0].reason}`);
}

function spare(search: Search, why: string, spared = members(search, auditOf(search).doomed)): void {
  const audit = auditOf(search);
  for (const change of spared) close(change, `${change.finding}, but ${why}`);
  audit.doomed = audit.doomed.filter((doomed) => !spared.some(({ candidate }) => candidate === doomed));
}

/** The fifth of the doomed changes that showed most, with all that those need. */
function likeliest(search: Search): Kept[] {
  const doomed = members(search, auditOf(search).doomed);
  const ranked = doomed.toSorted((a, b) => zOf(b.effect) - zOf(a.effect));
  const chosen = new Set(ranked.slice(0, doomed.length / 5));
  for (const { needs } of chosen)
    for (const change of doomed) if (needs?.includes(change.candidate)) chosen.add(change);
  return [...chosen];
}

/** Tries the pruned patch against the whole. */
function hold(search: Search): void {
  const runs = gaugeOf(search).auditor.hold(search, pruned(search));
  const check = [pruned(search)];
  if (affords(search, runs)) measure(search, 'hold', runs, { check });
  else if (search.config.limits.length === 0 && auditOf(search).losses === 0)
    measure(search, 'hold', [], { check });
  else spare(search, 'the budget did not allow a try of the patch without it');
}

export function foldHold(search: Search, { observed, failures }: Outcome): void {
  const audit = auditOf(search);
  const ofPruned = observed.filter((run) => !sameTree(run.tree, search.state.line));
  let fault = failures[0]?.reason ?? brokenLimit(search, limitedOf(search, ofPruned), true);
  const loss = fault || observed.length === 0 ? null : gaugeOf(search).auditor.loss(search, observed);
  if (loss) {
    if (++audit.losses < LOSSES) return;
    fault = `it lost ${estimated(loss)}`;
    if (audit.doomed.length > MANY) {
      audit.losses = 0;
      spare(search, `the patch did not hold without it and many others: ${fault}`, likeliest(search));
      return;
    }
  }
  if (fault) spare(search, `the patch did not hold without ${numbered(audit.doomed)}: ${fault}`);
  for (const change of members(search, audit.doomed)) {
    change.out = 'pruned';
    price(search, change, `Dropped, as no gain was shown: ${change.finding}.`);
  }
  audit.doomed = [];
  redrawLine(search);
}

/** Says why each change is in the patch. An audit in the middle of a climb then forgets what it has said and dropped. */
function finish(search: Search): void {
  const { state } = search;
  for (const change of inLine(search).filter(({ priced }) => !priced)) {
    const finding = change.finding ?? `its effect was ${estimated(change.effect)} in the climb`;
    price(
      search,
      change,
      sentence(`In the patch${change.simplifies ? ', which it shortens' : ''}: ${finding}`),
    );
    if (state.stopReason) continue;
    close(change, null);
    change.priced = true;
  }
  if (!state.stopReason) state.kept = state.kept.filter(({ out }) => out !== 'pruned');
  state.audit = null;
  state.phase = state.stopReason ? 'confirm' : 'climb';
}

export function planAudit(search: Search): void {
  const { state } = search;
  if (state.skipAudit) cancel(search, ({ purpose }) => purpose !== 'relate');
  if (state.pending.length > 0) return;
  if (!state.skipAudit) {
    if ((doubtful(search).length > 0 && relate(search)) || nextRound(search)) return;
    if (auditOf(search).doomed.length > 0) hold(search);
  }
  if (state.pending.length === 0) finish(search);
}
