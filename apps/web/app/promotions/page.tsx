'use client';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { some } from '#core/format';
import { LinkButton } from '../../ui/button';
import { Ago, dollars } from '../../ui/figures';
import { Link } from '../../ui/link';
import { CARD, Page } from '../../ui/page';
import { May } from '../../ui/role';
import { Empty, Loaded } from '../../ui/states';
import { ROW_LINK, Table } from '../../ui/table';
import { PromotionBadge, usePromotions } from './status';

export default function Promotions(): ReactNode {
  return (
    <Page
      title="Promotions"
      about="Finalists against the baseline, on held-out items and several models."
      actions={
        <May right="manage">
          <LinkButton tone="primary" icon={Plus} href="/promotions/new">
            New promotion
          </LinkButton>
        </May>
      }
    >
      <div className={CARD}>
        <Loaded query={usePromotions()}>
          {(promotions) =>
            promotions.length === 0 ? (
              <Empty title="No promotions yet">
                Once a study has finished, test its patch here before you rely on it.
              </Empty>
            ) : (
              <Table
                label="Promotions"
                rows={promotions}
                keyOf={({ id }) => id}
                columns={[
                  {
                    header: 'Name',
                    className: 'wrap-anywhere font-medium',
                    cell: ({ id, name }) => (
                      <Link href={`/promotions/${id}`} className={ROW_LINK}>
                        {name}
                      </Link>
                    ),
                  },
                  { header: 'Status', cell: (promotion) => <PromotionBadge promotion={promotion} /> },
                  {
                    header: 'Models',
                    className: 'wrap-anywhere text-muted max-md:hidden',
                    cell: ({ models }) =>
                      some(
                        models.map(({ name }) => name),
                        3,
                      ),
                  },
                  {
                    header: 'Pass the gate',
                    className: 'text-right max-sm:hidden',
                    cell: ({ standings }) =>
                      standings
                        ? `${standings.filter(({ passes }) => passes).length} of ${standings.length}`
                        : '–',
                  },
                  {
                    header: 'Spent',
                    className: 'text-right max-sm:hidden',
                    cell: ({ spent }) => dollars(spent.usd),
                  },
                  {
                    header: 'Started',
                    className: 'text-right text-muted max-sm:hidden',
                    cell: ({ createdAt }) => <Ago time={createdAt} />,
                  },
                ]}
              />
            )
          }
        </Loaded>
      </div>
    </Page>
  );
}
