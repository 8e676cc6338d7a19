import { Check, X } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import type { ChangeHunks } from '#core/views/review';
import { Badge } from '../../../../ui/badge';
import { Button } from '../../../../ui/button';
import { Lines } from '../../../../ui/diff/diff';
import { parseDiff } from '../../../../ui/diff/parse';
import { CARD } from '../../../../ui/page';
import { useKeys } from '../../../../ui/selection';
import { Empty } from '../../../../ui/states';
import { useUnfolding } from '../../../../ui/unfolding';

const HUNKS_AT_ONCE = 30;

type HunkProps = { hunk: ChangeHunks['hunks'][number]; taken: boolean; current: boolean; toggle?(): void };

function Hunk({ hunk: { number, diff }, taken, current, toggle }: HunkProps): ReactNode {
  const files = useMemo(() => parseDiff(diff), [diff]);
  const lines = useMemo(() => files.flatMap((file) => file.lines), [files]);
  return (
    <li aria-label={`Hunk ${number}`} className={`${CARD} scroll-my-20 ${current ? 'border-accent' : ''}`}>
      <div className="flex min-h-10 flex-wrap items-center gap-x-3 gap-y-1 py-1 pr-2 pl-4">
        <span className="wrap-anywhere flex-1 text-xs">
          <span className="font-medium font-mono">{files.map(({ title }) => title).join(', ')}</span>{' '}
          <span className="text-muted">· hunk {number}</span>
        </span>
        <Badge tone={taken ? 'good' : 'neutral'}>{taken ? 'Taken' : 'Left out'}</Badge>
        {toggle && (
          <Button
            icon={taken ? X : Check}
            aria-label={`${taken ? 'Leave out' : 'Take'} hunk ${number}`}
            onClick={toggle}
          >
            {taken ? 'Leave out' : 'Take'}
          </Button>
        )}
      </div>
      <Lines path={files[0]?.title ?? ''} lines={lines} />
    </li>
  );
}

type Props = {
  hunks: ChangeHunks['hunks'];
  taken: number[];
  /** Absent while no hunk can be taken or left. */
  onTake?(hunks: number[]): void;
};

export function Hunks({ hunks, taken, onTake }: Props): ReactNode {
  const [current, setCurrent] = useState(1);
  const [shown, more] = useUnfolding(hunks, HUNKS_AT_ONCE, 'hunk');
  const list = useRef<HTMLOListElement>(null);
  function toggle(number: number): void {
    setCurrent(number);
    onTake?.(taken.includes(number) ? taken.filter((other) => other !== number) : [...taken, number]);
  }
  function move(to: number): void {
    const hunk = list.current?.children[to - 1];
    if (hunk) setCurrent(to);
    hunk?.scrollIntoView({ block: 'nearest' });
  }
  useKeys({
    n: () => move(current + 1),
    p: () => move(current - 1),
    x: () => hunks.length > 0 && toggle(current),
  });
  if (hunks.length === 0) return <Empty title="No difference">No file is changed.</Empty>;
  return (
    <>
      <ol ref={list} aria-label="Hunks" className="grid grid-cols-1 gap-3">
        {shown.map((hunk) => (
          <Hunk
            key={hunk.number}
            hunk={hunk}
            taken={taken.includes(hunk.number)}
            current={hunk.number === current && hunks.length > 1}
            toggle={onTake && (() => toggle(hunk.number))}
          />
        ))}
      </ol>
      {more}
    </>
  );
}
