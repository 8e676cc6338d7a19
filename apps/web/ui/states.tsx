import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './badge';
import { Button, Spinner } from './button';
import { Sentence } from './page';

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, bad: CircleAlert, warn: TriangleAlert };

type NoticeProps = { tone?: Tone; title?: string; action?: ReactNode; children: ReactNode };

export function Notice({ tone = 'neutral', title, action, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={`flex min-w-0 flex-wrap gap-2.5 rounded-lg px-3 py-2.5 ${TONES[tone]}`}
    >
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
      <div className="wrap-anywhere min-w-0 flex-1 basis-48 whitespace-pre-wrap text-ink">
        {title && <p className="font-semibold">{title}</p>}
        {typeof children === 'string' ? <Sentence>{children}</Sentence> : children}
      </div>
      {action && (
        <div className="self-center text-ink max-sm:basis-full max-sm:pl-6.5 sm:-my-1">{action}</div>
      )}
    </div>
  );
}

export function Empty({ title, action, children }: Omit<NoticeProps, 'tone'>): ReactNode {
  return (
    <div className="mx-auto grid max-w-md justify-items-center gap-1 px-4 py-10 text-center">
      <p className="font-semibold">{title}</p>
      <p className="text-muted">{children}</p>
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

export function Loading({ children = 'Loading' }: { children?: string }): ReactNode {
  return (
    <p role="status" className="flex items-center justify-center gap-2 px-4 py-10 text-muted">
      <Spinner />
      {children}…
    </p>
  );
}

/** Shows nothing without an error, so it can stand beside any action. */
export function Failed({ error, retry }: { error: Error | null; retry?(): void }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone="bad" action={retry && <Button onClick={() => retry()}>Try again</Button>}>
      {error.message}
    </Notice>
  );
}

type LoadedProps<Data> = { query: UseQueryResult<Data>; loading?: string; children(data: Data): ReactNode };

/** Data that has loaded once stays on screen when a later read fails. */
export function Loaded<Data>({ query, loading, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} retry={query.refetch} /> : <Loading>{loading}</Loading>;
}
