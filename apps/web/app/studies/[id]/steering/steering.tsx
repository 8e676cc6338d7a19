import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { StudySpec } from '#core/study/study';
import type { StudyUpdate } from '#core/views/study';
import { api, read, useAction } from '../../../../ui/api';
import { Badge } from '../../../../ui/badge';
import { Button } from '../../../../ui/button';
import { Form, Input } from '../../../../ui/field';
import { Ago } from '../../../../ui/figures';
import { Log } from '../../../../ui/log';
import { Disclosure, Panel } from '../../../../ui/page';
import { May } from '../../../../ui/role';
import { SelectLink } from '../../../../ui/selection';
import { Failed, Loaded } from '../../../../ui/states';
import { SteeringForm } from './form';

function Ideas({ study: { id, stopReason, status } }: { study: StudyUpdate }): ReactNode {
  const route = api.studies[':id'].ideas;
  const queryKey = ['study', id, 'ideas'];
  const query = useQuery({ queryKey, queryFn: () => read(route.$get({ param: { id } })) });
  const [text, setText] = useState('');
  const queue = useAction(
    () => route.$post({ param: { id }, json: { text } }).then(() => setText('')),
    queryKey,
  );
  const withdraw = useAction((entry: number) => route[':entry'].$delete({ param: { id, entry } }), queryKey);
  const open = !stopReason && status !== 'finished';
  return (
    <Panel title="Ideas" about="Each goes into the brief of one proposal, in turn.">
      <div className="grid grid-cols-1 gap-2 p-4">
        {query.data?.map((idea) => (
          <div key={idea.id} className="flex min-h-7.5 items-center gap-2">
            <p className="wrap-anywhere min-w-0 flex-1">{idea.text}</p>
            {idea.candidate === null ? (
              <>
                <Badge>{open ? 'Waiting' : 'Not tried'}</Badge>
                <May right="manage">
                  <Button
                    tone="quiet"
                    icon={X}
                    aria-label="Withdraw"
                    onClick={() => withdraw.mutate(idea.id)}
                  />
                </May>
              </>
            ) : (
              <SelectLink to={{ candidate: idea.candidate }} className="text-accent">
                #{idea.candidate}
              </SelectLink>
            )}
          </div>
        ))}
        {query.data?.length === 0 && <p className="text-muted">None has been queued.</p>}
        {open && (
          <May right="manage">
            <Form className="flex gap-2" onSubmit={() => queue.mutate()}>
              <Input
                required
                aria-label="Idea"
                placeholder="What should it try next?"
                className="flex-1"
                value={text}
                onChange={({ target }) => setText(target.value)}
              />
              <Button type="submit" busy={queue.isPending}>
                Queue
              </Button>
            </Form>
          </May>
        )}
        <Failed error={query.error ?? queue.error ?? withdraw.error} />
      </div>
    </Panel>
  );
}

function Versions({
  study: { id, candidates },
  program,
}: {
  study: StudyUpdate;
  program?: string;
}): ReactNode {
  const query = useQuery({
    queryKey: ['programs', id, program],
    queryFn: () => read(api.studies[':id'].programs.$get({ param: { id } })),
  });
  function readers(version: number): string {
    const [first, ...rest] = candidates.filter((row) => row.programVersion === version);
    if (!first) return 'no candidate';
    return `#${first.number}${rest.length > 0 ? ` to #${rest.at(-1)?.number}` : ''}`;
  }
  return (
    <Panel title="Versions of the program">
      <div className="grid grid-cols-1 gap-1 p-4">
        <Loaded query={query}>
          {(versions) =>
            versions.map(({ version, text, by, createdAt }) => (
              <Disclosure
                key={version}
                summary={
                  <span>
                    Version {version} · {readers(version)} · {by && `${by}, `}
                    <Ago time={createdAt} />
                  </span>
                }
              >
                <Log label={`Version ${version}`} text={text || 'It is empty.'} />
              </Disclosure>
            ))
          }
        </Loaded>
      </div>
    </Panel>
  );
}

export function Steering({ study, spec }: { study: StudyUpdate; spec: StudySpec }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-4">
      <SteeringForm study={study} spec={spec} />
      {spec.proposer.kind !== 'parameters' && (
        <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
          <Ideas study={study} />
          <Versions study={study} program={spec.program?.text} />
        </div>
      )}
    </div>
  );
}
