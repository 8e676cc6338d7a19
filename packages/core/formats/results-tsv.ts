import { Refusal } from '../errors';
import { head } from '../format';
import type { Verdict } from '../search/types';
import type { HistoryRow, LoggedSegment } from './history';

export type ResultRow = Pick<HistoryRow, 'commit' | 'score' | 'status' | 'description'> & Partial<HistoryRow>;

const MAX_COLUMNS = 200;
const VERDICTS = new Map<string, Verdict>([
  ['keep', 'keep'],
  ['baseline', 'keep'],
  ['discard', 'discard'],
  ['crash', 'crash'],
]);
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NO_VALUE = /^(|-|—|#?n\/?a|nan|[+-]?inf|null|none|fail(ed)?|crash|error|oom|timeout)$/i;
/** Columns of numbers that are no measurement. */
const COUNTER = /^(#|n|id|index|run|round|iter(ation)?|exp(eriment)?(_id)?|trial|seed|date|timestamp)$/i;

function withoutControls(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim();
}

/** One line, with nothing that a spreadsheet would run as a formula or read as an opening quote. */
function cell(text: string): string {
  return withoutControls(text).replace(/^'*[=+\-@"]/, "'$&");
}

/** Undoes `cell`, and a spreadsheet's quoting. Agents write quotes bare, so a lone one is text. */
function uncell(raw: string): string {
  const text = raw.trim();
  const quoted = /^".*"$/s.test(text) && !text.slice(1, -1).replaceAll('""', '').includes('"');
  return withoutControls(quoted ? text.slice(1, -1).replaceAll('""', '"') : text).replace(
    /^'(?='*[=+\-@"])/,
    '',
  );
}

/** autoresearch's results.tsv. The first row is the baseline; a row with no score says NA, never 0. */
export function writeResultsTsv(metric: string, rows: ResultRow[]): string {
  const namesOf = (key: 'metrics' | 'columns'): string[] => [
    ...new Set(rows.flatMap((row) => Object.keys(row[key] ?? {}))),
  ];
  const [metrics, columns] = [namesOf('metrics'), namesOf('columns')];
  const lines = rows.map((row) => [
    cell(row.commit),
    row.score ?? 'NA',
    ...metrics.map((name) => row.metrics?.[name] ?? 'NA'),
    row.status,
    cell(row.description),
    ...columns.map((name) => cell(row.columns?.[name] ?? '')),
  ]);
  return [['commit', metric, ...metrics, 'status', 'description', ...columns].map(cell), ...lines]
    .map((line) => `${line.join('\t')}\n`)
    .join('');
}

type Line = { number: number; cells: string[] };

/** Lines above the header are a title; a header that comes again, as when logs are joined, is passed over. */
function tableOf(texts: string[]): { names: string[]; lines: Line[] } {
  const all = texts.map((text, index) => ({ number: index + 1, cells: text.split('\t').map(uncell) }));
  const header = all.find(
    ({ cells }) => cells.length > 1 && cells.some((name) => name.toLowerCase() === 'status'),
  );
  if (!header) {
    throw new Refusal(
      'The log has no header of tab-separated columns, such as commit, val_bpb, status and description.',
    );
  }
  const names = header.cells.slice(0, header.cells.findLastIndex(Boolean) + 1);
  if (names.length > MAX_COLUMNS) throw new Refusal(`A results.tsv may have up to ${MAX_COLUMNS} columns.`);
  const twice = names.find((name, index) => name && names.indexOf(name) !== index);
  if (twice) throw new Refusal(`The header names the column ${twice} twice.`);
  const lines = all
    .slice(header.number)
    .filter(({ cells }) => cells.some(Boolean) && cells.join() !== header.cells.join());
  for (const line of lines) {
    const beyond = line.cells.slice(names.length).filter(Boolean);
    if (beyond.length > 0) {
      throw new Refusal(
        `Line ${line.number} has more cells than the header has columns. Take the tab out of its text.`,
      );
    }
  }
  return { names, lines };
}

/** The score is in the first column of measurements. */
export function readResultsTsv(texts: string[]): LoggedSegment {
  const { names, lines } = tableOf(texts);
  const find = (pattern: RegExp): number => names.findIndex((name) => pattern.test(name));
  const [commit, status, description] = [find(/^commit$/i), find(/^status$/i), find(/^description$/i)];
  const others = [...names.keys()].filter((at) => names[at] && ![commit, status, description].includes(at));
  const valuesAt = (at: number): string[] =>
    lines.map(({ cells }) => cells[at] ?? '').filter((value) => !NO_VALUE.test(value));
  const isNumber = (value: string): boolean => NUMBER.test(value) && Number.isFinite(Number(value));
  // autoresearch's memory column is a side figure wherever it was moved, unless it stands in the score's own place.
  const isAside = (at: number): number => Number(names[at] === 'memory_gb' && !(commit === 0 && at === 1));
  const measured = others
    .filter((at) => !COUNTER.test(names[at] ?? ''))
    .sort((a, b) => isAside(a) - isAside(b));
  // A column that only looks like numbers is still the score's, to be refused: the next would be taken in silence.
  const score = measured.find(
    (at) => valuesAt(at).every((value) => /^\W{0,2}\d/.test(value)) || valuesAt(at).some(isNumber),
  );
  if (score === undefined) throw new Refusal('The log has no column of numbers to take the score from.');
  const rest = others.filter((at) => at !== score);
  const metrics = rest.filter((at) => measured.includes(at) && valuesAt(at).every(isNumber));
  const metric = names[score] as string;

  const rows = lines.map(({ number, cells }): HistoryRow => {
    const text = (at: number): string => cells[at] ?? '';
    const verdict = VERDICTS.get(text(status).toLowerCase());
    if (!verdict)
      throw new Refusal(
        `Line ${number} has the status "${head(text(status), 40)}"; expected keep, discard or crash.`,
      );
    const has = (at: number): boolean => verdict !== 'crash' && !NO_VALUE.test(text(at));
    if (has(score) && !isNumber(text(score))) {
      throw new Refusal(
        `Line ${number} has "${head(text(score), 40)}" for ${metric}; expected a plain number such as 1234.5, or NA.`,
      );
    }
    return {
      commit: text(commit),
      status: verdict,
      score: has(score) ? Number(text(score)) : null,
      description: text(description),
      metrics: Object.fromEntries(metrics.filter(has).map((at) => [names[at], Number(text(at))])),
      columns: Object.fromEntries(
        rest.filter((at) => !metrics.includes(at) && text(at)).map((at) => [names[at], text(at)]),
      ),
    };
  });
  return { name: null, metric, goal: null, rows };
}
