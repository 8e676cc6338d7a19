import { ArrowLeft } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isWithheld } from '#core/views/review';
import type { StudyUpdate } from '#core/views/study';
import { Link } from '../../../../ui/link';
import { Page } from '../../../../ui/page';
import { select, useKeys, useSelected } from '../../../../ui/selection';
import { Obstacles } from '../../activity';
import { StatusBadge } from '../../status';
import { Controls } from '../controls';
import { Change } from './change';
import { groupsOf } from './groups';
import { ChangeList } from './list';
import { Patch, Standing } from './patch';

const KEYS = {
  'j k': 'next, previous change',
  'a r u': 'approve, reject, undo',
  'n p': 'next, previous hunk',
  x: 'take or leave the hunk',
  e: 'edit',
  c: 'comment',
};

/** What most needs a person: the question that the climb waits on, else the withheld change of most effect. */
function firstToOpen(study: StudyUpdate): number | undefined {
  const rows = groupsOf(study, null).flatMap((group) => group.rows);
  return (
    study.waiting[0] ?? (rows.find(isWithheld) ?? rows.find(({ verdict }) => verdict === 'keep'))?.number
  );
}

export function ReviewScreen({ study }: { study: StudyUpdate }): ReactNode {
  const [first] = useState(() => firstToOpen(study));
  const wanted = Number(useSelected('change') ?? first);
  const row = study.candidates.find(({ number }) => number === wanted && number > 0);
  const open = row?.number ?? null;
  const groups = groupsOf(study, open);
  const order = [null, ...groups.flatMap(({ rows }) => rows.map(({ number }) => number))];
  function move(by: number): void {
    const next = order[order.indexOf(open) + by];
    if (next !== undefined) select({ change: next ?? 'patch' }, 'replaceState');
  }
  useKeys({ j: () => move(1), k: () => move(-1) });
  return (
    <Page
      title="Review"
      badge={<StatusBadge study={study} />}
      about={
        <Link href={`/studies/${study.id}`} className="inline-flex items-center gap-1.5 hover:text-ink">
          <ArrowLeft aria-hidden className="size-3.5 shrink-0" />
          {study.name}
        </Link>
      }
      actions={<Controls study={study} />}
    >
      <Obstacles study={study} />
      <Standing study={study} />
      <dl
        aria-label="Keys"
        className="-my-1 flex flex-wrap justify-end gap-x-4 gap-y-1 text-muted text-xs max-md:hidden"
      >
        {Object.entries(KEYS).map(([keys, meaning]) => (
          <div key={keys} className="flex items-center gap-1.5">
            <dt className="flex gap-0.5">
              {keys.split(' ').map((key) => (
                <kbd key={key} className="rounded border bg-surface px-1">
                  {key}
                </kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <div className="grid grid-cols-1 items-start gap-x-6 gap-y-4 lg:grid-cols-[19rem_minmax(0,1fr)]">
        <ChangeList study={study} groups={groups} open={open} />
        {row ? <Change key={row.number} study={study} row={row} /> : <Patch study={study} />}
      </div>
    </Page>
  );
}
