import { Check, ChevronRight, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { asText } from '#core/dataset/item';
import { figure, head } from '#core/format';
import type { ItemComparison, Outcome } from '#core/views/items';
import { Badge } from '../../../../ui/badge';
import { Answer, type Asked, inputText, Question, SIDE_BY_SIDE } from './outcome';

type Marked = Outcome & { passed: boolean; score?: number };

type ItemRow = {
  item: Asked & { id: string };
  result: Marked;
  parent?: Marked | null;
  change?: ItemComparison['items'][number]['change'];
};

const COLUMNS =
  'grid grid-cols-1 gap-x-4 gap-y-0.5 px-4 @xl:auto-cols-[minmax(0,2fr)] @xl:grid-flow-col @xl:grid-cols-[minmax(0,3fr)]';

function Brief({ value }: { value: unknown }): ReactNode {
  return <span className="wrap-anywhere line-clamp-2 min-w-0">{head(asText(value), 300)}</span>;
}

/** Where there is no room for columns, each value carries its heading. */
function Value({ heading, children }: { heading: string; children: ReactNode }): ReactNode {
  return (
    <span className="flex items-start gap-1.5 @max-xl:pl-5">
      <span className="w-16 shrink-0 text-muted text-xs/5 @xl:sr-only">{heading}</span>
      {children}
    </span>
  );
}

function Given({ heading, result }: { heading: string; result?: Marked | null }): ReactNode {
  const [Icon, label, colour] = result?.passed ? [Check, 'Passed', 'text-good'] : [X, 'Failed', 'text-bad'];
  // A tick or a cross would hide that 0.3 became 0.6.
  const partial =
    result?.score !== undefined && result.score !== 0 && result.score !== 1 && figure(result.score, 3);
  return (
    <Value heading={heading}>
      {partial ? (
        <Badge tone={result.passed ? 'good' : 'neutral'}>{partial}</Badge>
      ) : (
        result && <Icon role="img" aria-label={label} className={`mt-0.75 size-3.5 shrink-0 ${colour}`} />
      )}
      {result ? <Brief value={result.output} /> : <span className="text-muted">Not run</span>}
    </Value>
  );
}

type Props = { rows: ItemRow[]; after: string; before?: string };

/** A line for each item, which opens to all that is known of it. `before` and `after` name the two sides. */
export function ItemRows({ rows, before, after }: Props): ReactNode {
  const answered = rows.some(({ item }) => item.expected !== undefined);
  return (
    <div className="@container">
      <div
        aria-hidden
        className={`${COLUMNS} h-8 items-center border-b font-medium text-muted text-xs @max-xl:hidden`}
      >
        <span className="pl-5">Input</span>
        {answered && <span>Expected</span>}
        {before && <span>{before}</span>}
        <span>{after}</span>
      </div>
      <ul aria-label="Items" className="divide-y">
        {rows.map(({ item, result, parent, change }) => (
          <li key={item.id}>
            <details className="group/item">
              <summary className={`${COLUMNS} list-none py-2 -outline-offset-2 hover:bg-canvas`}>
                <span className="flex items-start gap-1.5">
                  <ChevronRight
                    aria-hidden
                    className="mt-0.75 size-3.5 shrink-0 text-muted transition-transform group-open/item:rotate-90"
                  />
                  {change === 'fixed' && <Badge tone="good">Fixed</Badge>}
                  {change === 'broken' && <Badge tone="bad">Broken</Badge>}
                  <Brief value={inputText(item)} />
                </span>
                {answered && (
                  <Value heading="Expected">
                    <Brief value={item.expected} />
                  </Value>
                )}
                {before && <Given heading={before} result={parent} />}
                <Given heading={after} result={result} />
              </summary>
              <div className="grid grid-cols-1 gap-3 px-4 pt-1 pb-4 @xl:pl-9">
                <Question item={item} />
                <div className={SIDE_BY_SIDE}>
                  {before && parent && <Answer label={before} outcome={parent} />}
                  <Answer label={after} outcome={result} />
                </div>
              </div>
            </details>
          </li>
        ))}
      </ul>
    </div>
  );
}
