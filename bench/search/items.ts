import { belay, withBudget } from './belay';
import type { Panel } from './chart';
import { gepa } from './gepa';
import { junkShare, type Summary, summarise } from './result';
import { percent, table } from './table';
import type { ItemSpec } from './worlds/items';

const BUDGETS = [600, 1200, 2400, 4800];

/** The cost at which a curve reaches a gain, read along straight lines between its points. */
function costToReach(curve: Summary[], gain: number): number {
  let from = { cost: 0, gain: 0 };
  for (const to of curve) {
    if (to.gain >= gain)
      return from.cost + ((to.cost - from.cost) * (gain - from.gain)) / (to.gain - from.gain);
    from = to;
  }
  return Infinity;
}

/** Belay stays within each budget, while GEPA finishes the iteration in which it runs out. */
export async function benchItems(specs: ItemSpec[], seeds: number[]): Promise<Panel[]> {
  const columns = [
    ...BUDGETS.map(String),
    'Error',
    'Junk',
    "Cost to reach GEPA's defaults at 1,200 / 2,400 / 4,800",
  ];
  const row = table('Item worlds', 'World', 'Search', ...columns);
  const panels: Panel[] = [];
  for (const spec of specs) {
    const defaults = (await gepa(spec, 'pareto', seeds, BUDGETS)).map(summarise);
    const best = (await gepa(spec, 'current_best', seeds, BUDGETS)).map(summarise);
    const ours = BUDGETS.map((budget) =>
      summarise(seeds.map((seed) => belay(spec, seed, withBudget(budget)))),
    );
    const curves = { Belay: ours, 'GEPA, defaults': defaults, 'GEPA, current_best': best };
    const shares = defaults.slice(1).map(({ gain, cost }) => costToReach(ours, gain) / cost);
    for (const [name, curve] of Object.entries(curves)) {
      const gains = curve.map(({ gain }) => (100 * gain).toFixed(1));
      const error = `±${(100 * Math.max(...curve.map(({ error }) => error))).toFixed(1)}`;
      const reach = shares.map((share) => (share < Infinity ? share.toFixed(2) : 'never')).join(' / ');
      row(spec.name, name, ...gains, error, percent(junkShare(curve), 1), curve === ours ? reach : '');
    }
    panels.push({ title: spec.name, curves });
  }
  for (const name of Object.keys(panels[0]?.curves ?? {})) {
    const pooled = junkShare(panels.flatMap(({ curves }) => curves[name] ?? []));
    row('All', name, ...BUDGETS.map(() => ''), '', percent(pooled, 1), '');
  }
  return panels;
}
