import type { ReactNode } from 'react';
import { count } from '#core/format';
import type { StopReason } from '#core/study/stop';
import { toMs } from '#core/study/units';
import { Phase, type StudyUpdate } from '#core/views/study';
import { dollars, duration, score } from '../../../ui/figures';
import { CARD } from '../../../ui/page';
import { Notes, Steps } from '../activity';

const ENDINGS: Record<StopReason, string> = {
  candidates: 'The climb used all its candidates.',
  stall: 'The climb stalled.',
  target: 'The climb reached its target.',
  time: 'The climb ran out of time.',
  usd: 'The climb reached its dollar cap.',
  evaluations: 'The climb used all its evaluations.',
  user: 'The climb was stopped on request.',
  exhausted: 'The climb had nothing left to try.',
};

type Bar = { label: string; used: number; limit?: number; show?(amount: number): string };

function barsOf({ spent, stop, sinceKeep }: StudyUpdate): Bar[] {
  const seconds = stop.time === undefined ? undefined : toMs(stop.time) / 1000;
  return [
    { label: 'Candidates', used: spent.proposals, limit: stop.candidates },
    ...(stop.stall ? [{ label: 'Since the last keep', used: sinceKeep, limit: stop.stall }] : []),
    { label: 'Evaluations', used: spent.evaluations, limit: stop.evaluations },
    { label: 'Time', used: spent.seconds, limit: seconds, show: duration },
    ...(stop.usd || spent.usd ? [{ label: 'Spend', used: spent.usd, limit: stop.usd, show: dollars }] : []),
    ...(spent.tokens ? [{ label: 'Tokens', used: spent.tokens }] : []),
  ];
}

function Budget({ label, used, limit, show = (amount) => amount.toLocaleString('en-US') }: Bar): ReactNode {
  return (
    <div className="grid grid-cols-[1fr_auto] gap-y-1">
      <dt className="text-muted">{label}</dt>
      <dd>
        {show(used)}
        {limit !== undefined && <span className="text-muted"> / {show(limit)}</span>}
      </dd>
      {limit !== undefined && (
        <dd aria-hidden className="col-span-2 h-1 rounded-full bg-line">
          <div
            className="h-1 rounded-full bg-accent transition-[width]"
            style={{ width: `${used < limit ? (100 * used) / limit : 100}%` }}
          />
        </dd>
      )}
    </div>
  );
}

function Phases({ study: { phase, status } }: { study: StudyUpdate }): ReactNode {
  const reached = Phase.options.indexOf(phase);
  return (
    <ol aria-label="Phases" className="grid grid-cols-4 gap-1 text-xs">
      {Phase.options.map((name, at) => (
        <li
          key={name}
          aria-current={at === reached && status !== 'finished' ? 'step' : undefined}
          className="group text-muted capitalize aria-[current]:font-medium aria-[current]:text-ink"
        >
          <div
            className={`mb-1.5 h-1 rounded-full ${at <= reached ? 'bg-accent' : 'bg-line'} ${status === 'running' && at === reached ? 'motion-safe:animate-pulse' : ''}`}
          />
          {name}
        </li>
      ))}
    </ol>
  );
}

/** As tall as the curve beside it, so that steps coming and going move nothing below. */
export function Progress({ study }: { study: StudyUpdate }): ReactNode {
  const { steps, stopReason, stop, spent, halt, final } = study;
  const notes = [
    stopReason && ENDINGS[stopReason],
    (halt?.kind === 'user' || halt?.kind === 'ready') && halt.message,
    !stopReason && stop.target !== undefined && `The climb ends at a score of ${score(stop.target)}.`,
    spent.unpriced > 0 && `Spend leaves out ${count(spent.unpriced, 'model call')} of unknown price.`,
  ].flatMap((message) => (message ? [{ kind: 'progress', message }] : []));
  // Newest first, so that the diagnosis of the end is in view.
  notes.push(...study.notes.filter(({ kind }) => !final || (kind !== 'result' && kind !== 'cost')).reverse());
  return (
    <div className={`${CARD} relative self-stretch`}>
      <section
        aria-label="Progress"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className="inset-0 divide-y overflow-y-auto rounded-lg *:p-4 lg:mask-b-from-92% lg:absolute lg:pb-4"
      >
        <Phases study={study} />
        <dl className="grid gap-2">
          {barsOf(study).map((bar) => (
            <Budget key={bar.label} {...bar} />
          ))}
        </dl>
        {steps.length > 0 && <Steps steps={steps} />}
        {notes.length > 0 && (
          <div className="text-xs/4.5">
            <Notes notes={notes} />
          </div>
        )}
      </section>
    </div>
  );
}
