import type { ReactNode } from 'react';
import { percent, recordInWords } from '#core/promotion/words';
import type { Duel, PromotionView, Standing } from '#core/views/promotion';
import { Badge } from '../../../ui/badge';
import { score } from '../../../ui/figures';
import { Link } from '../../../ui/link';
import { Panel } from '../../../ui/page';
import { Table } from '../../../ui/table';

function Cell({ duel }: { duel: Duel | null }): ReactNode {
  if (!duel) return <Badge tone="bad">Crashed</Badge>;
  const [low, high] = duel.interval;
  const tone = low > 0.5 ? 'text-good' : high < 0.5 ? 'text-bad' : 'text-ink';
  return (
    <div className="grid w-44 gap-1 text-muted text-xs tabular-nums">
      <p>
        <span className={`mr-1 font-semibold text-base ${tone}`}>{percent(duel.winRate)}</span> {percent(low)}{' '}
        to {percent(high)}
      </p>
      <div aria-hidden className={`relative h-1.5 rounded-full bg-sunken ${tone}`}>
        <span
          className="absolute inset-y-0 rounded-full bg-current"
          style={{ left: percent(low), right: percent(1 - high) }}
        />
        <span className="absolute -inset-y-0.5 left-1/2 w-px bg-muted" />
      </div>
      <p>{recordInWords(duel)}</p>
      <p>
        {score(duel.baseline)} → {score(duel.score)}
      </p>
    </div>
  );
}

export function Matrix({
  promotion,
  standings,
}: {
  promotion: PromotionView;
  standings: Standing[];
}): ReactNode {
  const { finalists, models, metric } = promotion;
  type Row = Standing & { at: number };
  const byModel = models.map(({ name }, model) => ({
    header: name,
    cell: ({ cells }: Row) => <Cell duel={cells[model] ?? null} />,
  }));
  return (
    <Panel
      title="Win rates against the baseline"
      about={`By ${metric}, with 95% intervals. A tie counts half, so 50% is even.`}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="overflow-x-auto" tabIndex={0}>
        <Table<Row>
          label="Win rates"
          rows={standings.map((standing, at) => ({ ...standing, at }))}
          keyOf={({ at }) => at}
          columns={[
            {
              header: 'Finalist',
              className: 'wrap-anywhere min-w-24 font-medium sm:min-w-36',
              cell: ({ at }) => {
                const { study, candidate, label } = finalists[at] ?? {};
                return (
                  <Link
                    href={`/studies/${study}${candidate ? `?candidate=${candidate}` : ''}`}
                    className="hover:underline"
                  >
                    {at + 1}. {label}
                  </Link>
                );
              },
            },
            {
              header: 'Gate',
              cell: ({ passes }) => (
                <Badge tone={passes ? 'good' : 'bad'}>{passes ? 'Passes' : 'Refused'}</Badge>
              ),
            },
            {
              header:
                finalists.length > 1 ? `Overall, allowing for ${finalists.length} finalists` : 'Overall',
              cell: ({ overall }) => <Cell duel={overall} />,
            },
            ...(models.length > 1 ? byModel : []),
            { header: 'Elo', className: 'text-right', cell: ({ rating }) => rating ?? '–' },
          ]}
        />
      </div>
    </Panel>
  );
}
