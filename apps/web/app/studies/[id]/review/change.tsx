import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { CandidateRow } from '#core/views/candidate';
import type { ReviewInput } from '#core/views/review';
import type { StudyUpdate } from '#core/views/study';
import { api, read, useAction } from '../../../../ui/api';
import { Badge } from '../../../../ui/badge';
import { Diff } from '../../../../ui/diff/diff';
import { LineCounts, signed, span } from '../../../../ui/figures';
import { titled } from '../../../../ui/form/wording';
import { Link } from '../../../../ui/link';
import { Sentence } from '../../../../ui/page';
import { useMay } from '../../../../ui/role';
import { Failed, Loaded, Notice } from '../../../../ui/states';
import { VerdictBadge } from '../../status';
import { useCandidate, useSpec } from '../../use-study';
import { CandidateItems } from '../items/comparison';
import { DecisionBar, History } from './decision';
import { Editor } from './editor';
import { Hunks } from './hunks';

type Props = { study: StudyUpdate; row: CandidateRow };

function Heading({ study, row }: Props): ReactNode {
  const { number, hypothesis, pricing, reason, selection } = row;
  const [low = 0, high = 0] = pricing?.interval ?? [];
  return (
    <header className="flex flex-wrap items-start gap-x-6 gap-y-2">
      <div className="wrap-anywhere grid min-w-0 flex-1 basis-80 gap-1.5">
        <h2 className="font-semibold text-base">
          <span className="font-normal text-muted">#{number}</span> {hypothesis || 'No hypothesis given'}
        </h2>
        <div className="flex flex-wrap items-center gap-2">
          <VerdictBadge row={row} />
          {study.patch.includes(number) && <Badge tone="accent">In the patch</Badge>}
          <LineCounts {...row} />
          <Link
            href={`/studies/${study.id}?candidate=${number}`}
            className="text-muted text-xs underline hover:text-ink"
          >
            Runs, logs and brief
          </Link>
        </div>
        <p className="text-muted">
          <Sentence>{[reason, pricing?.reason].filter(Boolean).join(' ')}</Sentence>
        </p>
      </div>
      {typeof pricing?.effect === 'number' && (
        <dl className="sm:text-right">
          <dt className="text-muted text-xs">{selection ? 'Effect of the whole change' : 'Effect'}</dt>
          <dd className="font-semibold text-xl tracking-tight">{signed(pricing.effect)}</dd>
          <dd className="text-muted text-xs">
            {low < high ? `95% interval ${span([low, high])}` : 'no noise'}
          </dd>
        </dl>
      )}
    </header>
  );
}

export function Change({ study, row }: Props): ReactNode {
  const { id } = study;
  const { number, verdict, decision, selection } = row;
  const route = api.studies[':id'].candidates[':number'];
  const [comment, setComment] = useState('');
  const [editing, setEditing] = useState(false);
  const detail = useCandidate(id, number).data;
  const dataset = useSpec(id).data?.dataset;
  // Until it has its verdict, a repair may replace a change.
  const query = useQuery({
    queryKey: ['hunks', id, number, verdict ?? detail?.diff],
    queryFn: () => read(route.hunks.$get({ param: { id, number } })),
  });
  const review = useAction(
    async (input: ReviewInput) => {
      await route.review.$put({ param: { id, number }, json: { ...input, comment } });
      setComment('');
      setEditing(false);
    },
    ['study', id],
  );
  const decides = useMay('review') && (verdict !== null || study.waiting.includes(number));
  const inPatch = study.patch.includes(number);
  const flags = verdict === 'keep' ? row.flags : (query.data?.flags ?? []);
  function take(hunks: number[]): void {
    if (!review.isPending)
      review.mutate(hunks.length > 0 ? { decision: 'approve', hunks } : { decision: 'reject' });
  }
  return (
    <article aria-label={`Change ${number}`} className="grid grid-cols-1 gap-4">
      <Heading study={study} row={row} />
      {flags.map(({ kind, message }) => (
        <Notice key={kind} tone="warn" title={titled(kind.replaceAll('-', ' '))}>
          {message}
        </Notice>
      ))}
      <History reviews={detail?.reviews ?? []} />
      {decides && (
        <DecisionBar
          {...{ row, inPatch, comment }}
          busy={review.isPending || editing}
          onComment={setComment}
          onDecide={(decision) => review.mutate({ decision })}
          onEdit={() => setEditing(true)}
        />
      )}
      <Failed error={review.error} />
      {editing ? (
        <Editor
          {...{ id, number }}
          busy={review.isPending}
          onSave={(files) => review.mutate({ decision: 'approve', files })}
          onClose={() => setEditing(false)}
        />
      ) : selection && !selection.hunks ? (
        detail?.selectionDiff && <Diff diff={detail.selectionDiff} />
      ) : (
        <Loaded query={query}>
          {({ hunks }) => (
            <Hunks
              hunks={hunks}
              taken={
                selection?.hunks ??
                (inPatch || decision === 'approve' ? hunks.map((hunk) => hunk.number) : [])
              }
              onTake={decides && verdict !== null ? take : undefined}
            />
          )}
        </Loaded>
      )}
      {dataset && verdict !== null && (
        <section className="grid grid-cols-1 gap-2">
          <h3 className="font-semibold">Items that the whole change fixed and broke</h3>
          <CandidateItems study={study} number={number} validationFirst />
        </section>
      )}
    </article>
  );
}
