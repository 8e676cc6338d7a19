import { Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import type { StudyUpdate } from '#core/views/study';
import { api, read, useAction } from '../../../ui/api';
import { Button, LinkButton } from '../../../ui/button';
import { score } from '../../../ui/figures';
import { Failed, Loaded, Notice } from '../../../ui/states';
import { Notes, Obstacles, Steps } from '../activity';
import { deleteStudy, useStudy } from '../use-study';
import { BLANK, storeDraft } from './draft';

function isWaiting({ phase, halt }: StudyUpdate): boolean {
  return phase === 'preflight' || halt?.kind === 'ready';
}

/** Deletes the study that was held for preflight, unless someone has started it since. */
export async function release(id: string): Promise<void> {
  const study = api.studies[':id'];
  if (isWaiting(await read(study.updates.$get({ param: { id }, query: {} })))) await deleteStudy(id);
}

function Outcome({ study }: { study: StudyUpdate }): ReactNode {
  const { id, halt, metric, baseline, noise, steps, notes, status } = study;
  const cost = notes.find(({ kind }) => kind === 'cost');
  const power = notes.find(({ kind }) => kind === 'power');
  const router = useRouter();
  const resume = useAction(() => api.studies[':id'].resume.$post({ param: { id } }));
  function start(): void {
    storeDraft(BLANK);
    router.push(`/studies/${id}`);
  }
  if (halt?.kind === 'ready' || (!resume.isIdle && !isWaiting(study))) {
    return (
      <>
        <Notice
          tone="good"
          title="Preflight passed"
          action={
            <Button
              tone="primary"
              icon={Play}
              busy={resume.isPending}
              onClick={() => resume.mutate(undefined, { onSuccess: start })}
            >
              Start
            </Button>
          }
        >
          {`The baseline's ${metric} is ${score(baseline.score)}${noise === null ? '' : noise > 0 ? `, with noise of ±${score(noise)}` : ', with no noise'}.`}
        </Notice>
        <Failed error={resume.error} />
        {power && <Notice title="What the dataset can show">{power.message}</Notice>}
        {cost && <Notice title="What it will cost">{cost.message}</Notice>}
        <Notes notes={notes.filter(({ kind }) => kind !== 'cost' && kind !== 'power')} />
      </>
    );
  }
  if (!isWaiting(study)) {
    return (
      <Notice
        action={
          <LinkButton href={`/studies/${id}`} onClick={() => storeDraft(BLANK)}>
            Open it
          </LinkButton>
        }
      >
        This study has been started.
      </Notice>
    );
  }
  return (
    <>
      <Obstacles study={study} />
      {status === 'paused' && (
        <div>
          <Button busy={resume.isPending} onClick={() => resume.mutate()}>
            Resume
          </Button>
        </div>
      )}
      <Steps steps={steps} />
      <Notes notes={notes} />
    </>
  );
}

export function Preflight({ id }: { id: string }): ReactNode {
  return <Loaded query={useStudy(id)}>{(study) => <Outcome study={study} />}</Loaded>;
}
