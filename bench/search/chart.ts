import type { Summary } from './result';

export type Panel = { title: string; curves: Record<string, Summary[]> };

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [290, 270, 44, 58, 44];
const [MOST_COST, MOST_POINTS] = [5000, 21];
const STROKES = [
  'stroke="#2563eb" stroke-width="2.5"',
  'stroke="#64748b" stroke-width="1.5"',
  'stroke="#64748b" stroke-width="1.5" stroke-dasharray="5 3"',
];

const x = (cost: number): number => Math.round(LEFT + (cost / MOST_COST) * (WIDTH - LEFT - 16));
const y = (points: number): number =>
  Math.round(HEIGHT - BOTTOM - (points / MOST_POINTS) * (HEIGHT - TOP - BOTTOM));
const label = (left: number, top: number, text: string | number, anchor = 'middle'): string =>
  `<text x="${left}" y="${top}" text-anchor="${anchor}">${text}</text>`;

function panel({ title, curves }: Panel, index: number): string[] {
  const line = (curve: Summary[]): string =>
    [{ cost: 0, gain: 0 }, ...curve].map(({ cost, gain }) => `${x(cost)},${y(100 * gain)}`).join(' ');
  return [
    `<g transform="translate(${index * WIDTH})">`,
    label(x(MOST_COST / 2), TOP - 10, title),
    ...[0, 5, 10, 15, 20].map(
      (points) =>
        `<path d="M${x(0)} ${y(points)}H${x(MOST_COST)}" stroke="#e2e8f0"/>${label(LEFT - 8, y(points) + 4, points, 'end')}`,
    ),
    ...[0, 1200, 2400, 4800].map((cost) => label(x(cost), y(0) + 16, cost)),
    label(x(MOST_COST / 2), HEIGHT - 8, 'cost, in item runs'),
    ...Object.values(curves).map(
      (curve, at) => `<polyline points="${line(curve)}" fill="none" ${STROKES[at]}/>`,
    ),
    '</g>',
  ];
}

/** True gain against cost, a panel for each world. */
export function chart(panels: Panel[]): string {
  const title = 'True gain in points (simulated)';
  const legend = Object.keys(panels[0]?.curves ?? {}).map(
    (name, at) =>
      `<path d="M${330 + 160 * at} 18h24" ${STROKES[at]}/>${label(360 + 160 * at, 22, name, 'start')}`,
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${panels.length * WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="12" fill="#0f172a">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
    label(16, 22, title, 'start'),
    ...legend,
    ...panels.flatMap(panel),
    '</svg>\n',
  ].join('\n');
}
