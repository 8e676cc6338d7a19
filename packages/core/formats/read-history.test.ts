import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Goal } from '../study/objective';
import { bestOf, type Segment } from './history';
import { readHistory } from './read-history';
import { writeResultsTsv } from './results-tsv';

const read = (text: string, goal?: Goal): Segment => readHistory(Buffer.from(text), goal)[0] as Segment;
const table = (...rows: string[]): string => `${rows.join('\n').replaceAll('|', '\t')}\n`;
const write = ({ metric, baseline, rows }: Segment): string => writeResultsTsv(metric, [baseline, ...rows]);
const HEADER = 'commit|val_bpb|memory_gb|status|description';
const LOG = table(
  HEADER,
  '0012345|0.9979|44.0|keep|baseline',
  'b|0.9860|43.9|keep|"half" the batch',
  'c|0.000000|0.0|crash|out of memory',
  'd|FAIL|NA|crash|typo',
  'e|0.9900|44|discard|-5% warmup',
);

it('reads a results.tsv, in which a crash has no score', () => {
  const segment = read(LOG);
  expect(segment).toMatchObject({ metric: 'val_bpb', goal: 'minimize', goalFrom: 'keeps' });
  expect(segment.baseline).toMatchObject({ commit: '0012345', score: 0.9979, metrics: { memory_gb: 44 } });
  expect(segment.rows.map(({ status, score, metrics }) => [status, score, metrics])).toEqual([
    ['keep', 0.986, { memory_gb: 43.9 }],
    ['crash', null, {}],
    ['crash', null, {}],
    ['discard', 0.99, { memory_gb: 44 }],
  ]);
  expect(bestOf(segment).description).toBe('"half" the batch');
});

it('reads the same from a file that a spreadsheet saved', () => {
  const saved = `\uFEFFNight run\n\n${LOG.replace('"half" the batch', '"""half"" the batch"')}\t\t\n`;
  expect(read(saved.replaceAll('\n', '\r\n'))).toEqual(read(LOG));
});

it('goes by the header, and takes the first scored row for the baseline', () => {
  const segment = read(
    table('run|Status|gpu|accuracy', '1|crash|h100|0', '2|keep|h100|0', '3|KEEP|a100|0.5'),
  );
  expect(segment).toMatchObject({ metric: 'accuracy', goal: 'maximize' });
  expect(segment.baseline).toMatchObject({ score: 0, columns: { run: '2', gpu: 'h100' } });
});

it('does not take a moved memory column for the score', () => {
  expect(read(table('status|memory_gb|loss', 'keep|44|2', 'keep|60|1')).metric).toBe('loss');
});

it.each([
  ['no keep', ['a|1|1|keep|', 'b|2|1|discard|']],
  ['keeps that go both ways', ['a|1|1|keep|', 'b|2|1|keep|', 'c|1.5|1|keep|']],
  [
    'discards that go the way of its keep',
    ['a|1|1|keep|', 'b|2|1|keep|', 'c|3|1|discard|', 'd|4|1|discard|'],
  ],
])('asks for the goal of a log with %s', (_, rows) => {
  expect(() => read(table(HEADER, ...rows))).toThrow('--goal');
  expect(read(table(HEADER, ...rows), 'maximize')).toMatchObject({ goal: 'maximize', goalFrom: 'option' });
});

it.each([
  ['no header of tab-separated', LOG.replaceAll('\t', ',')],
  ['Line 2 has "0,9979" for val_bpb', LOG.replaceAll('0.', '0,')],
  ['Line 6 has the status "maybe"', LOG.replace('discard', 'maybe')],
  ['Line 5 has more cells', LOG.replace('typo', 'a\ttypo')],
  ['no experiment with a score', table(HEADER, 'a|0|0|crash|')],
  ['not UTF-8', `${LOG}\0`],
  ['Line 2 is not JSON', '{"type":"config","metricName":"ms"}\n{"run":1,'],
  ['Line 1 is no pi-autoresearch entry: status', '{"question":"Why?"}'],
])('refuses a log, saying "%s"', (message, text) => {
  expect(() => read(text)).toThrow(message);
});

it('reads a log whose descriptions quote the replacement character', () => {
  expect(
    read(LOG.replace('typo', 'drop \uFFFD'))
      .rows.map((row) => row.description)
      .join(),
  ).toContain('\uFFFD');
});

it('exports what it imported so that it imports unchanged, with no formula left live', () => {
  const text = fc.string({ unit: fc.constantFrom(...`=+-@"' aµ`), maxLength: 6 });
  const figure = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }).map(String), fc.constant('NA'));
  const row = fc.tuple(text, figure, figure, fc.constantFrom('keep', 'discard', 'crash'), text, text);
  const property = fc.property(fc.array(row), (rows) => {
    const first = read(
      table(`${HEADER}|=note`, 'a|1|2|keep|baseline|x', ...rows.map((cells) => cells.join('|'))),
      'minimize',
    );
    const exported = write(first);
    expect(read(exported, 'minimize')).toEqual(first);
    expect(
      exported.split(/[\t\n]/).filter((cell) => /^[=+\-@"]/.test(cell) && Number.isNaN(Number(cell))),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it('reads a pi log, with a segment for each config line', () => {
  const log = [
    { type: 'config', name: 'Parse', metricName: 'parse_µs', bestDirection: 'lower' },
    { run: 1, commit: 'a', metric: 90, metrics: { allocations: 7 }, status: 'keep', description: 'base' },
    { run: 2, metric: 0, metrics: { allocations: 0 }, status: 'crash' },
    { run: 3, metric: 50, status: 'checks_failed' },
    { run: 4, metric: 0, status: 'checks_failed' },
    { type: 'hook', stage: 'after' },
    { type: 'config', metricName: 'unused' },
    { type: 'config', metricName: 'ops', bestDirection: 'higher' },
    { run: 5, metric: 3, status: 'keep' },
  ];
  const file = Buffer.from(log.map((entry) => JSON.stringify(entry)).join('\n'));
  const [first, second] = readHistory(file) as [Segment, Segment];
  expect(first).toMatchObject({ name: 'Parse', metric: 'parse_µs', goal: 'minimize', goalFrom: 'log' });
  expect(first.rows).toMatchObject([
    { status: 'crash', score: null },
    { status: 'discard', score: 50, columns: { checks: 'failed' } },
    { status: 'discard', score: null },
  ]);
  expect(bestOf(first)).toMatchObject({ score: 90, metrics: { allocations: 7 } });
  expect(second).toMatchObject({ metric: 'ops', goal: 'maximize', baseline: { score: 3 }, rows: [] });
  expect(() => readHistory(file, 'maximize')).toThrow('The log says to minimize parse_µs');
});
