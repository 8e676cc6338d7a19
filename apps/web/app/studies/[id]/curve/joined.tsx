import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { CartesianGrid, ComposedChart, Line, ReferenceLine, Scatter, XAxis, YAxis } from 'recharts';
import { count, figure } from '#core/format';
import type { Leg } from '#core/views/steering';
import type { StudyUpdate } from '#core/views/study';
import { api, read } from '../../../../ui/api';
import { Link } from '../../../../ui/link';
import { Panel } from '../../../../ui/page';
import { AXIS } from './curve';

type Point = { at: number; score: number | null; onLine: boolean };

/** A fork's baseline stands where its parent's last candidate does. */
function laidOut(legs: Leg[]): (Leg & { from: number; to: number; points: Point[] })[] {
  let to = 0;
  return legs.map((leg) => {
    const from = to;
    to += leg.candidates.at(-1)?.number ?? 0;
    const points = leg.candidates.map((row) => ({ ...row, at: from + row.number }));
    return { ...leg, from, to, points: points.filter(({ score }) => score !== null) };
  });
}

/** Each metric has a scale of its own, and the latest one's is shown. */
function Plot({ legs }: { legs: Leg[] }): ReactNode {
  const laid = laidOut(legs);
  const metrics = [...new Set(legs.map(({ metric }) => metric).reverse())];
  return (
    <div role="img" aria-label={`The scores of ${count(legs.length, 'study', 'studies')}, end to end`}>
      <ComposedChart
        responsive
        accessibilityLayer={false}
        margin={{ top: 24, right: 20, left: 8 }}
        className="h-56 w-full tabular-nums [&_*]:outline-none"
      >
        <CartesianGrid yAxisId={metrics[0]} vertical={false} stroke="var(--color-line)" strokeOpacity={0.6} />
        <XAxis {...AXIS} type="number" dataKey="at" domain={[0, 'dataMax']} allowDecimals={false} />
        {metrics.map((metric, at) => (
          <YAxis
            {...AXIS}
            key={metric}
            yAxisId={metric}
            hide={at > 0}
            dataKey="score"
            domain={['auto', 'auto']}
            tickFormatter={(value) => figure(value)}
            width={56}
            padding={{ top: 12, bottom: 12 }}
          />
        ))}
        {laid.flatMap(({ id, metric, from, to, points }, at) => {
          const line = points.filter(({ onLine }) => onLine);
          const shared = { yAxisId: metric, dataKey: 'score', isAnimationActive: false };
          return [
            <ReferenceLine
              key={`start ${id}`}
              yAxisId={metric}
              x={from}
              stroke="var(--color-edge)"
              strokeDasharray="4 4"
              label={{ value: at + 1, position: 'top', ...AXIS.tick }}
            />,
            <Scatter
              key={`others ${id}`}
              {...shared}
              data={points.filter(({ onLine }) => !onLine)}
              fill="var(--color-faint)"
            />,
            <Line
              key={`line ${id}`}
              {...shared}
              data={[...line, { ...line.at(-1), at: to }]}
              type="stepAfter"
              stroke="var(--color-good)"
              strokeWidth={2}
              dot={false}
            />,
            <Scatter key={`kept ${id}`} {...shared} data={line} fill="var(--color-good)" />,
          ];
        })}
      </ComposedChart>
    </div>
  );
}

export function JoinedCurve({ study: { id, notes } }: { study: StudyUpdate }): ReactNode {
  const { data: legs = [] } = useQuery({
    queryKey: ['study', id, 'curve'],
    queryFn: () => read(api.studies[':id'].curve.$get({ param: { id } })),
    enabled: notes.some(({ kind }) => kind === 'fork'),
  });
  if (legs.length < 2) return null;
  return (
    <div className="col-span-full">
      <Panel
        title="Joined curve"
        about="Each fork measures its baseline again, so the line may jump where it begins."
      >
        <Plot legs={legs} />
        <ol className="flex list-inside list-decimal flex-wrap gap-x-6 gap-y-1 px-4 pb-3 text-muted text-xs">
          {legs.map((leg) => (
            <li key={leg.id}>
              <Link href={`/studies/${leg.id}`} className="wrap-anywhere text-accent underline">
                {leg.name}
              </Link>
              {` · ${[leg.metric, ...leg.differs].join(', ')}`}
            </li>
          ))}
        </ol>
      </Panel>
    </div>
  );
}
