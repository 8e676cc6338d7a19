import * as z from 'zod';
import { asText } from '../dataset/item';
import { Refusal } from '../errors';
import { Name, text } from '../study/fields';
import type { HistoryRow, LoggedSegment } from './history';

const Config = z.object({
  name: text(2000).nullish(),
  metricName: Name,
  bestDirection: z.enum(['lower', 'higher']).nullish(),
});

const Run = z.looseObject({
  commit: text(200).nullish(),
  metric: z.number().nullish(),
  metrics: z.record(Name, z.number().nullable()).nullish(),
  status: z.enum(['keep', 'discard', 'crash', 'checks_failed']),
  description: text(100_000).nullish(),
});

function parse<Entry>(schema: z.ZodType<Entry>, entry: unknown, line: number): Entry {
  const { data, error } = schema.safeParse(entry);
  if (!error) return data;
  const [issue] = error.issues;
  throw new Refusal(
    `Line ${line} is no pi-autoresearch entry: ${[...(issue?.path ?? []), issue?.message].join(': ')}.`,
  );
}

function rowOf({ commit, metric, metrics, status, description, ...rest }: z.infer<typeof Run>): HistoryRow {
  // A run that measured nothing is logged with zeros.
  const measured = status !== 'crash' && !(status === 'checks_failed' && metric === 0);
  const figures = Object.entries((measured && metrics) || {});
  const others = Object.entries({ ...rest, ...(status === 'checks_failed' && { checks: 'failed' }) });
  return {
    commit: commit ?? '',
    status: status === 'checks_failed' ? 'discard' : status,
    score: measured ? (metric ?? null) : null,
    description: description ?? '',
    metrics: Object.fromEntries(figures.filter((figure): figure is [string, number] => figure[1] !== null)),
    columns: Object.fromEntries(
      others.flatMap(([key, value]) => (value === null ? [] : [[key, asText(value)]])),
    ),
  };
}

/** pi-autoresearch's JSON Lines. Each config line starts a segment. */
export function readPiLog(lines: string[]): LoggedSegment[] {
  const segments: LoggedSegment[] = [];
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    let entry: { type?: unknown; status?: unknown } | null;
    try {
      entry = JSON.parse(line);
    } catch {
      throw new Refusal(
        `Line ${index + 1} is not JSON. A pi-autoresearch log has one whole object on each line.`,
      );
    }
    if (entry?.type === 'config') {
      const { name = null, metricName, bestDirection } = parse(Config, entry, index + 1);
      const goal = bestDirection ? ({ lower: 'minimize', higher: 'maximize' } as const)[bestDirection] : null;
      segments.push({ name, metric: metricName, goal, rows: [] });
    } else if (entry?.type === undefined || entry.status !== undefined) {
      if (segments.length === 0) segments.push({ name: null, metric: 'metric', goal: null, rows: [] });
      segments.at(-1)?.rows.push(rowOf(parse(Run, entry, index + 1)));
    }
  }
  return segments;
}
