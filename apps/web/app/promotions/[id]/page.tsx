'use client';
import { useQuery } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { count } from '#core/format';
import type { PromotionView } from '#core/views/promotion';
import { api, read } from '../../../ui/api';
import { LinkButton } from '../../../ui/button';
import { Ago, dollars } from '../../../ui/figures';
import { Link } from '../../../ui/link';
import { CARD, Page } from '../../../ui/page';
import { May } from '../../../ui/role';
import { Loaded, Loading, Notice } from '../../../ui/states';
import { PROMOTIONS, PromotionBadge } from '../status';
import { Controls, Decide } from './controls';
import { Finalist } from './finalist';
import { Matrix } from './matrix';
import { Ratings } from './ratings';

function Screen({ promotion }: { promotion: PromotionView }): ReactNode {
  const { id, status, halt, basis, spent, standings, decision, finalists, models } = promotion;
  const undecided = standings !== null && !decision;
  return (
    <Page
      title={promotion.name}
      badge={<PromotionBadge promotion={promotion} />}
      about={
        <>
          {count(finalists.length, 'finalist')} on {basis} · baseline Elo {promotion.baselineRating} ·{' '}
          {dollars(spent.usd)}
          {spent.cap && ` of ${dollars(spent.cap)}`} · started <Ago time={promotion.createdAt} />
        </>
      }
      actions={
        <>
          {undecided && <Decide id={id} winner={null} />}
          <Controls promotion={promotion} />
        </>
      }
    >
      {halt && (
        <Notice
          tone={status === 'failed' ? 'bad' : 'warn'}
          action={
            status === 'failed' && (
              <May right="manage">
                <LinkButton href={`/promotions/new?study=${finalists[0]?.study}`}>Set up another</LinkButton>
              </May>
            )
          }
        >
          {halt}
        </Notice>
      )}
      {decision && (
        <Notice tone={decision.winner ? 'good' : 'neutral'}>
          <p>
            {decision.by} {decision.winner ? `promoted finalist ${decision.winner}` : 'kept the baseline'},{' '}
            <Ago time={decision.at} />. {decision.comment}
          </p>
        </Notice>
      )}
      {status === 'running' && (
        <div className={CARD}>
          <Loading>{`${count(promotion.stepsLeft, 'step')} left. Results are shown once all are in`}</Loading>
        </div>
      )}
      {standings && <Matrix promotion={promotion} standings={standings} />}
      <div className="grid grid-cols-1 items-start gap-4 empty:hidden lg:grid-cols-2">
        {standings?.map((standing, at) => (
          <Finalist
            key={at}
            title={`${at + 1}. ${finalists[at]?.label}`}
            standing={standing}
            action={undecided && standing.passes && <Decide id={id} winner={at + 1} />}
          />
        ))}
      </div>
      <Ratings target={promotion.target} />
      <p className="flex flex-wrap gap-x-3 text-muted text-xs">
        Logs and diffs:
        {models.map(({ name, study }) => (
          <Link key={study} href={`/studies/${study}`} className="text-accent underline">
            {name}
          </Link>
        ))}
      </p>
    </Page>
  );
}

export default function Promotion(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useQuery({
    queryKey: [...PROMOTIONS, id],
    queryFn: () => read(api.promotions[':id'].$get({ param: { id } })),
  });
  return <Loaded query={query}>{(promotion) => <Screen promotion={promotion} />}</Loaded>;
}
