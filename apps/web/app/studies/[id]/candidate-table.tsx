import { useVirtualizer } from '@tanstack/react-virtual';
import { Flag } from 'lucide-react';
import { type ReactNode, useMemo, useRef } from 'react';
import type { CandidateRow } from '#core/views/candidate';
import type { StudyUpdate } from '#core/views/study';
import { LineCounts, score } from '../../../ui/figures';
import { Filters } from '../../../ui/filters';
import { titled } from '../../../ui/form/wording';
import { CARD, Sentence } from '../../../ui/page';
import { SelectLink, useSelected } from '../../../ui/selection';
import { Empty } from '../../../ui/states';
import { CELL, type Column, HEADER, ROW_LINK } from '../../../ui/table';
import { VERDICTS, VerdictBadge } from '../status';

const ROW_HEIGHT = 36;
const FILTERS = [
  { value: 'all', label: 'All' },
  ...Object.entries(VERDICTS).map(([value, [, label]]) => ({ value, label })),
];

export function Score({ row }: { row: CandidateRow }): ReactNode {
  if (!row.provisional || row.score === null) return score(row.score);
  return (
    <span title="Provisional: from a small sample" className="text-muted italic">
      ≈{score(row.score)}
    </span>
  );
}

const COLUMNS: Column<CandidateRow>[] = [
  { header: '#', className: 'w-16 text-muted max-sm:hidden', cell: ({ number }) => number },
  { header: 'Verdict', className: 'w-24 max-sm:w-26 max-sm:pl-4', cell: (row) => <VerdictBadge row={row} /> },
  {
    header: 'Hypothesis',
    className: 'truncate',
    cell: ({ number, hypothesis, flags }) => (
      <SelectLink to={{ candidate: number }} className={ROW_LINK}>
        {flags.length > 0 && <Flag aria-label="Flagged" className="mr-1.5 inline size-3.5 text-warn" />}
        {hypothesis || 'No hypothesis given'}
      </SelectLink>
    ),
  },
  {
    header: 'Reason',
    className: 'truncate text-muted max-md:hidden',
    cell: ({ reason }) => (
      <Sentence>{reason?.replace(/^\w+: /, '').replace(/^(it|its|the|a) /, titled) ?? ''}</Sentence>
    ),
  },
  {
    header: 'Lines',
    className: 'w-24 text-right max-sm:hidden',
    cell: (row) => row.added + row.removed > 0 && <LineCounts {...row} />,
  },
  { header: 'Score', className: 'w-20 sm:w-24 text-right', cell: (row) => <Score row={row} /> },
];

/** The candidates that pass the filter in the URL, newest first. */
export function useFiltered(candidates: CandidateRow[]): CandidateRow[] {
  const verdict = useSelected('verdict');
  const words = useSelected('find')?.toLowerCase();
  return useMemo(
    () =>
      candidates
        .filter((row) => !verdict || row.verdict === verdict)
        .filter(
          (row) =>
            !words || `#${row.number} ${row.hypothesis} ${row.reason ?? ''}`.toLowerCase().includes(words),
        )
        .reverse(),
    [candidates, verdict, words],
  );
}

export function CandidateTable({ study }: { study: StudyUpdate }): ReactNode {
  const rows = useFiltered(study.candidates);
  const box = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  const items = list.getVirtualItems();
  return (
    <div className={CARD}>
      <Filters name="verdict" label="Verdict" options={FILTERS} find="Find a candidate" />
      <div ref={box} className="max-h-[70dvh] overflow-y-auto">
        <table
          aria-label="Candidates"
          aria-rowcount={rows.length + 1}
          className="w-full table-fixed text-left"
        >
          <thead className="sticky top-0 z-10 bg-surface shadow-[0_1px_var(--color-line)]">
            <tr>
              {COLUMNS.map(({ header, className }) => (
                <th key={header} className={`${HEADER} ${className}`}>
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr style={{ height: items[0]?.start ?? 0 }} />
            {items.map(({ index }) => (
              <tr
                key={rows[index]?.number}
                aria-rowindex={index + 2}
                style={{ height: ROW_HEIGHT }}
                className="relative not-nth-2:border-t hover:bg-canvas"
              >
                {COLUMNS.map(({ header, cell, className }) => (
                  <td key={header} className={`${CELL} ${className}`}>
                    {cell(rows[index] as CandidateRow)}
                  </td>
                ))}
              </tr>
            ))}
            <tr style={{ height: list.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
          </tbody>
        </table>
      </div>
      {rows.length === 0 && (
        <Empty title="No candidates here">
          {study.candidates.length > 0
            ? 'Clear the filter to see them all.'
            : 'They appear as they are proposed, once preflight has passed.'}
        </Empty>
      )}
    </div>
  );
}
