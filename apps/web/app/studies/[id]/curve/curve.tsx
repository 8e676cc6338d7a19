import { memo, type ReactNode, useMemo, useState } from 'react';
import {
  CartesianGrid,
  ComposedChart,
  ReferenceArea,
  ReferenceLine,
  XAxis,
  YAxis,
  ZIndexLayer,
} from 'recharts';
import { count, figure } from '#core/format';
import type { Goal } from '#core/study/objective';
import type { CandidateRow } from '#core/views/candidate';
import type { StudyUpdate } from '#core/views/study';
import { Sentence } from '../../../../ui/page';
import { Empty } from '../../../../ui/states';
import { VerdictBadge } from '../../status';
import { Score } from '../candidate-table';
import { scoreRange, ticksWithin } from './layout';
import { LOOKS, lookOf, Marks, type Point } from './marks';

export const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--color-muted)', fontSize: 11 } };

/** The band holds about 95% of the baseline's own runs. */
const BAND_DEVIATIONS = 2;
const DIGIT_PX = 7;
const ABOVE_THE_GRID = 1000;

type PlotProps = {
  candidates: CandidateRow[];
  baseline: number;
  band: number;
  goal: Goal;
  onHover(point?: Point): void;
};

const Plot = memo(function Plot({ candidates, baseline, band, goal, onHover }: PlotProps): ReactNode {
  const rows = useMemo(() => candidates.filter(({ verdict }) => verdict !== null), [candidates]);
  const range = useMemo(() => scoreRange(rows, baseline, band), [rows, baseline, band]);
  const numbers: [number, number] = [0, Math.max(5, rows.at(-1)?.number ?? 0)];
  const looks = new Set<string>(rows.map((row) => lookOf(row, range)));
  const ticks = ticksWithin(range, 8);
  // Left to measure its labels, the chart would lay out every mark twice.
  const axisWidth = 12 + DIGIT_PX * Math.max(...ticks.map((tick) => figure(tick, 10).length));
  const ends = [0, 1].map((end) => ({ number: numbers[end], score: range[end] }));
  return (
    <>
      <div role="img" aria-label={`The scores of ${count(rows.length, 'candidate')}`}>
        <ComposedChart
          responsive
          accessibilityLayer={false}
          data={ends}
          margin={{ top: 16, right: 20, left: 8 }}
          className="h-80 w-full tabular-nums [&_*]:outline-none"
        >
          <CartesianGrid vertical={false} syncWithTicks stroke="var(--color-line)" strokeOpacity={0.6} />
          <XAxis
            {...AXIS}
            type="number"
            dataKey="number"
            domain={numbers}
            allowDataOverflow
            ticks={ticksWithin(numbers, 10, 1)}
            tickMargin={6}
          />
          <YAxis
            {...AXIS}
            dataKey="score"
            domain={range}
            allowDataOverflow
            ticks={ticks}
            tickFormatter={(value) => figure(value, 10)}
            width={axisWidth}
          />
          {band > 0 && (
            <ReferenceArea
              y1={baseline - band}
              y2={baseline + band}
              fill="var(--color-accent)"
              fillOpacity={0.09}
            />
          )}
          <ReferenceLine
            y={baseline}
            stroke="var(--color-accent)"
            strokeOpacity={0.7}
            strokeDasharray="4 4"
          />
          <ZIndexLayer zIndex={ABOVE_THE_GRID}>
            <Marks {...{ rows, baseline, range, goal, onHover }} />
          </ZIndexLayer>
        </ComposedChart>
      </div>
      <ul className="flex flex-wrap gap-x-4 gap-y-1 px-4 pb-3 text-muted text-xs *:flex *:items-center *:gap-1.5">
        {Object.entries(LOOKS)
          .reverse()
          .filter(([look]) => looks.has(look))
          .map(([look, { label, shape, className }]) => (
            <li key={look}>
              <svg aria-hidden="true" width={10} height={10}>
                <path d={`M5 5${shape}`} className={className} />
              </svg>
              {label}
            </li>
          ))}
        <li>
          <span className="w-4 border-accent border-t border-dashed" />
          Baseline{band > 0 && ' and its noise'}
        </li>
        <li className="ml-auto">{goal === 'maximize' ? 'Higher' : 'Lower'} is better</li>
      </ul>
    </>
  );
});

function Tip({ point: { row, x, y } }: { point: Point }): ReactNode {
  return (
    <div className="pointer-events-none absolute inset-0">
      <span
        className="absolute size-4 -translate-1/2 rounded-full border-2 border-accent"
        style={{ left: x, top: y }}
      />
      <div
        className="wrap-anywhere absolute grid w-72 gap-1 rounded-lg border bg-surface p-3 text-xs shadow-lg"
        style={{
          left: `clamp(0.5rem, ${x}px - 9rem, 100% - 18.5rem)`,
          top: y,
          translate: y > 150 ? '0 calc(-100% - 14px)' : '0 14px',
        }}
      >
        <div className="flex items-center gap-2 font-medium tabular-nums">
          #{row.number} <VerdictBadge row={row} />
          <span className="ml-auto">
            <Score row={row} />
          </span>
        </div>
        <p className="line-clamp-2">{row.hypothesis}</p>
        <p className="line-clamp-3 text-muted">
          <Sentence>{row.reason ?? ''}</Sentence>
        </p>
      </div>
    </div>
  );
}

export function Curve({ study: { candidates, noise, goal } }: { study: StudyUpdate }): ReactNode {
  const [hovered, setHovered] = useState<Point>();
  const baseline = candidates[0]?.score ?? null;
  if (baseline === null) {
    return (
      <div className="grid h-87 items-center">
        <Empty title="The baseline is not measured yet">The curve starts once preflight has run it.</Empty>
      </div>
    );
  }
  return (
    <div className={`relative ${hovered ? '[&_rect]:cursor-pointer' : ''}`}>
      <Plot {...{ candidates, baseline, goal }} band={BAND_DEVIATIONS * (noise ?? 0)} onHover={setHovered} />
      {hovered && <Tip point={hovered} />}
    </div>
  );
}
