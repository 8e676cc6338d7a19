import { Check, LifeBuoy, Pencil, Play, Undo2, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { CandidateDetail, CandidateRow } from '#core/views/candidate';
import type { ReviewInput } from '#core/views/review';
import { Button } from '../../../../ui/button';
import { Input } from '../../../../ui/field';
import { Ago } from '../../../../ui/figures';
import { useKeys } from '../../../../ui/selection';

type Props = {
  row: CandidateRow;
  inPatch: boolean;
  busy: boolean;
  comment: string;
  onComment(comment: string): void;
  onDecide(decision: ReviewInput['decision']): void;
  onEdit(): void;
};

function approval(
  { verdict, flags, decision, selection }: CandidateRow,
  inPatch: boolean,
): [string, typeof Check] {
  if (verdict === null) return ['Let it run', Play];
  if (selection) return ['Approve all', Check];
  const dropped = verdict !== 'keep' || (!inPatch && flags.length === 0 && decision !== 'reject');
  return dropped ? ['Rescue', LifeBuoy] : ['Approve', Check];
}

export function DecisionBar({ row, inPatch, busy, comment, onComment, onDecide, onEdit }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const { verdict, decision, selection } = row;
  const [label, icon] = approval(row, inPatch);
  const actions = [
    {
      key: 'a',
      label,
      icon,
      act: () => onDecide('approve'),
      open: decision !== 'approve' || selection || !inPatch,
    },
    { key: 'r', label: 'Reject', icon: X, act: () => onDecide('reject'), open: decision !== 'reject' },
    { key: 'e', label: 'Edit', icon: Pencil, act: onEdit, open: verdict !== null },
    { key: 'u', label: 'Undo', icon: Undo2, act: () => onDecide(null), open: decision !== null },
  ].map((action) => ({ ...action, open: Boolean(action.open) && !busy }));
  useKeys({
    ...Object.fromEntries(actions.filter(({ open }) => open).map(({ key, act }) => [key, act])),
    c: () => input.current?.focus(),
  });
  return (
    <div className="sticky top-0 md:top-11 z-10 -my-2 flex flex-wrap gap-2 bg-canvas py-2">
      <Input
        ref={input}
        aria-label="Comment"
        placeholder="Add a comment, then decide. The proposer hears why you reject"
        maxLength={10_000}
        value={comment}
        onChange={({ target }) => onComment(target.value)}
        onKeyDown={({ key, currentTarget }) => (key === 'Enter' || key === 'Escape') && currentTarget.blur()}
        className="flex-1 basis-72"
      />
      {actions.map(({ key, label, icon, act, open }) => (
        <Button
          key={key}
          icon={icon}
          tone={key === 'r' ? 'danger' : 'plain'}
          aria-keyshortcuts={key}
          title={`${label} (${key})`}
          disabled={!open}
          onClick={act}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

function deed({ decision, selection }: CandidateDetail['reviews'][number]): string {
  if (decision !== 'approve') return decision ? 'rejected this' : 'undid the decision';
  if (!selection) return 'approved this';
  return selection.hunks ? `took only hunk ${selection.hunks.join(', ')}` : 'edited this by hand';
}

export function History({ reviews }: Pick<CandidateDetail, 'reviews'>): ReactNode {
  if (reviews.length === 0) return null;
  return (
    <ol aria-label="Decisions" className="wrap-anywhere grid gap-1 border-l-2 pl-3 text-muted">
      {reviews.map((review) => (
        <li key={review.createdAt}>
          <span className="font-medium text-ink">{review.by}</span> {deed(review)}{' '}
          <Ago time={review.createdAt} />
          {review.comment && <span className="text-ink">: {review.comment}</span>}
        </li>
      ))}
    </ol>
  );
}
