import { type MouseEvent, type ReactNode, useMemo } from 'react';
import { usePlotArea, useXAxisScale, useYAxisScale } from 'recharts';
import { head } from '#core/format';
import type { Goal } from '#core/study/objective';
import type { CandidateRow } from '#core/views/candidate';
import { isWithheld } from '#core/views/review';
import { select } from '../../../../ui/selection';
import { type Box, placeLabels, records } from './layout';

export type Point = { row: CandidateRow; x: number; y: number; look: keyof typeof LOOKS };

const REACH_PX = 18;
const MOST_LABELS = 12;
/** More marks of one look than this would blot out the curve, so they shrink to specks. */
const CROWD = 500;
const SPECK = 'h1.5v1.5h-1.5z';
const LETTER_PX = 5.9;

const disc = (r: number): string => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Each look is one path however many candidates have it, which keeps a long study quick. Later ones lie on top. */
export const LOOKS = {
  discard: { label: 'Discarded', shape: disc(2.75), className: 'fill-faint opacity-75' },
  provisional: { label: 'Discarded early', shape: disc(2.5), className: 'fill-none stroke-faint' },
  blocked: {
    label: 'Failed a check or limit',
    shape: 'm0-3.25l3.25 3.25l-3.25 3.25l-3.25-3.25z',
    className: 'fill-none stroke-faint stroke-[1.25]',
  },
  above: { label: 'Above the chart', shape: 'm-3.5 3l3.5-6l3.5 6z', className: 'fill-faint opacity-75' },
  below: { label: 'Below the chart', shape: 'm-3.5-3l3.5 6l3.5-6z', className: 'fill-faint opacity-75' },
  unscored: { label: 'No score', shape: 'm0-3v6', className: 'stroke-[1.5] stroke-faint' },
  crash: { label: 'Crashed', shape: 'm-3-3l6 6m0-6l-6 6', className: 'stroke-[1.5] stroke-bad' },
  rejected: { label: 'Rejected', shape: disc(3.5), className: 'fill-surface stroke-[1.5] stroke-warn' },
  flagged: {
    label: 'Flagged, withheld',
    shape: disc(4.5),
    className: 'fill-warn stroke-[1.5] stroke-surface',
  },
  unsure: {
    label: 'Kept, provisional',
    shape: disc(3.5),
    className: 'fill-surface stroke-[1.5] stroke-good',
  },
  keep: { label: 'Kept', shape: disc(4.5), className: 'fill-good stroke-[1.5] stroke-surface' },
};

export function lookOf(row: CandidateRow, [low, high]: [number, number]): Point['look'] {
  const { verdict, decision, score, provisional, blocked } = row;
  if (verdict === 'crash') return 'crash';
  if (score === null) return 'unscored';
  if (isWithheld(row)) return 'flagged';
  if (verdict === 'keep') return decision === 'reject' ? 'rejected' : provisional ? 'unsure' : 'keep';
  if (score < low || score > high) return score < low ? 'below' : 'above';
  if (blocked) return 'blocked';
  return provisional ? 'provisional' : 'discard';
}

function pathOf(points: Point[], look: Point['look']): string {
  const own = points.filter((point) => point.look === look);
  if (own.length <= CROWD || look === 'keep')
    return own.map(({ x, y }) => `M${x.toFixed(1)} ${y.toFixed(1)}${LOOKS[look].shape}`).join('');
  // Specks that fall on one pixel are drawn once.
  return [...new Set(own.map(({ x, y }) => `M${Math.round(x)} ${Math.round(y)}${SPECK}`))].join('');
}

type Props = {
  rows: CandidateRow[];
  baseline: number;
  range: [number, number];
  goal: Goal;
  onHover(point?: Point): void;
};

export function Marks({ rows, baseline, range, goal, onHover }: Props): ReactNode {
  const [plot, toX, toY] = [usePlotArea(), useXAxisScale(), useYAxisScale()];
  const points = useMemo(() => {
    const [low, high] = range;
    return rows.map((row) => ({
      row,
      look: lookOf(row, range),
      x: toX?.(row.number) ?? 0,
      y: toY?.(Math.min(high, Math.max(low, row.score ?? low))) ?? 0,
    }));
  }, [rows, range, toX, toY]);
  const paths = useMemo(
    () => Object.keys(LOOKS).map((look) => pathOf(points, look as Point['look'])),
    [points],
  );
  if (!plot || !toX || !toY) return null;

  const steps = records(rows, baseline, goal).map((row) => ({
    row,
    x: toX(row.number) ?? 0,
    y: toY(row.score) ?? 0,
  }));
  const end = points.at(-1)?.x ?? plot.x;
  const line = `M${toX(0)} ${toY(baseline)}${steps.map(({ x, y }) => `H${x}V${y}`).join('')}H${end}`;
  const wanted = steps.toSorted((a, b) => b.row.rise - a.row.rise).slice(0, MOST_LABELS);
  const labels = wanted.map(({ row, x, y }) => {
    const text = head(row.hypothesis, Math.min(52, Math.floor(plot.width / 14)));
    const size = { width: text.length * LETTER_PX, height: 13 };
    const [better, worse] = goal === 'maximize' ? [y - 19, y + 6] : [y + 6, y - 19];
    const places = [
      [x - size.width - 8, y - 7],
      [x - size.width, better],
      [x + 2, better],
      [x + 7, worse],
    ] as const;
    return { number: row.number, text, places: places.map(([x, y]) => ({ x, y, ...size })) };
  });
  const obstacles = steps.flatMap(({ x, y }, at): Box[] => {
    const before = steps[at - 1]?.y ?? toY(baseline) ?? y;
    return [
      { x, y: y - 1, width: (steps[at + 1]?.x ?? end) - x, height: 2 },
      { x: x - 1, y: Math.min(y, before), width: 2, height: Math.abs(y - before) },
    ];
  });
  const avoided = points.length > CROWD ? steps : points;
  obstacles.push(...avoided.map(({ x, y }) => ({ x: x - 3, y: y - 3, width: 6, height: 6 })));

  const nearest = ({ clientX, clientY, currentTarget }: MouseEvent<SVGRectElement>): Point | undefined => {
    const { left = 0, top = 0 } = currentTarget.ownerSVGElement?.getBoundingClientRect() ?? {};
    const distance = ({ x, y }: Point): number => Math.hypot(left + x - clientX, top + y - clientY);
    return points.filter((point) => distance(point) < REACH_PX).sort((a, b) => distance(a) - distance(b))[0];
  };
  return (
    <g>
      {Object.entries(LOOKS).map(([look, { className }], at) => (
        <g key={look}>
          {look === 'unsure' && (
            <path d={line} strokeLinejoin="round" className="fill-none stroke-[1.75] stroke-good" />
          )}
          <path data-look={look} className={className} d={paths[at]} />
        </g>
      ))}
      {placeLabels(labels, plot, obstacles).map(({ number, text, x, y, width }) => {
        const leftOfPoint = x < (toX(number) ?? 0);
        return (
          <text
            key={number}
            x={leftOfPoint ? x + width : x}
            y={y + 10}
            textAnchor={leftOfPoint ? 'end' : 'start'}
            strokeLinejoin="round"
            className="fill-good stroke-3 stroke-surface text-[11px] [paint-order:stroke]"
          >
            {text}
          </text>
        );
      })}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the table below opens the same candidates by keyboard */}
      <rect
        width="100%"
        height="100%"
        fill="transparent"
        onMouseMove={(event) => onHover(nearest(event))}
        onMouseLeave={() => onHover()}
        onClick={(event) => {
          const point = nearest(event);
          if (point) select({ candidate: point.row.number });
        }}
      />
    </g>
  );
}
