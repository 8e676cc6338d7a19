'use client';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { failureReport } from '#core/guide/advice';
import { studyToYaml } from '#core/study/file';
import type { StudySpec } from '#core/study/study';
import type { Draft as Drafted, DraftRequest } from '#core/views/guide';
import { api } from '../../../../ui/api';
import { Button, LinkButton } from '../../../../ui/button';
import { Field, Form, Input } from '../../../../ui/field';
import { useSuggested } from '../../../../ui/form/inputs';
import { Log } from '../../../../ui/log';
import { CARD, Page, Panel } from '../../../../ui/page';
import { Failed, Loading } from '../../../../ui/states';
import { EndpointNeeded } from '../../../settings/endpoints';
import { KnownModels } from '../../../settings/models';
import { draftFrom } from '../draft';
import { Part } from '../part';
import { Spoil } from '../spoil';
import { Goals } from './goals';
import { Outcome } from './outcome';
import { Questions } from './questions';
import { useErrand } from './use-errand';

function Guide(): ReactNode {
  const router = useRouter();
  const models = useSuggested('model');
  const [told, setTold] = useState({ repo: '', goal: '', model: '', credentials: '' });
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const [asked, setAsked] = useState<string[]>([]);
  /** The latest draft, whose questions stay on screen when the next is refused. */
  const [shown, setShown] = useState<Drafted>();
  const draft = useErrand<'draft', DraftRequest>((json, options) => api.draft.$post({ json }, options));
  const rehearsal = useErrand<'rehearse', StudySpec>((json, options) =>
    api.rehearse.$post({ json }, options),
  );
  const busy = [draft, rehearsal].find(({ isPending }) => isPending);
  const study = shown?.study;
  const failure = rehearsal.data?.failure;

  function submit(): void {
    const { repo, goal, model, credentials } = told;
    const request = {
      repo,
      goal,
      answers,
      credentials: credentials || undefined,
      model: model ? { model } : undefined,
      failure: rehearsal.data?.failure ? failureReport(rehearsal.variables, rehearsal.data) : undefined,
    };
    rehearsal.cancel();
    draft.mutate(request, {
      onSuccess(drafted) {
        setShown(drafted);
        setAsked([...asked, ...drafted.questions.filter((each) => each.answer === null).map(({ id }) => id)]);
        if (drafted.study) rehearsal.mutate(drafted.study);
      },
    });
  }
  /** A change here makes another draft, with questions of its own. */
  function tell(key: keyof typeof told, text: string): void {
    setTold({ ...told, [key]: text });
    setAsked([]);
    setAnswers({});
    setShown(undefined);
    draft.cancel();
    rehearsal.cancel();
  }
  function bind(key: keyof typeof told): Parameters<typeof Input>[0] {
    return { name: key, value: told[key], onChange: ({ target }) => tell(key, target.value) };
  }
  function answer(id: string, text: string): void {
    setAnswers({ ...answers, [id]: text });
    // What ran is no longer what the answers say, so it cannot be confirmed.
    setShown(shown && { ...shown, study: null });
  }
  function goOn(step: string): void {
    draftFrom(study as StudySpec);
    router.push(`/studies/new?step=${step}`);
  }

  return (
    <Page
      title="Start from a sentence"
      about="Belay looks at the repository, drafts a study and runs it once for you to judge."
      actions={
        <LinkButton href="/studies/new" tone="quiet">
          Fill in the form instead
        </LinkButton>
      }
    >
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,5fr)_minmax(0,3fr)]">
        <div className={CARD}>
          <Form className="grid grid-cols-1 gap-3 border-b p-4 sm:p-5" onSubmit={submit}>
            <Field label="Repository" hint="A path on the worker's machine, or a git URL. It is only read.">
              <Input required placeholder="~/code/parser" {...bind('repo')} />
            </Field>
            {told.repo.startsWith('https://') && (
              <Field
                label="Credentials (optional)"
                hint="For a private repository: the name of a stored secret."
              >
                <Input {...bind('credentials')} />
              </Field>
            )}
            <Field label="What would you like to improve?">
              <Input placeholder="This feels slow, can you make it faster?" {...bind('goal')} />
            </Field>
            <Field
              label="Model (optional)"
              hint="On the default endpoint. It reads files, asks what is unclear, and writes a benchmark where there is none. A draft costs at most $1, where the price is known."
            >
              <Input options={models} {...bind('model')} />
            </Field>
            {told.model && <EndpointNeeded />}
            {shown && (
              <>
                <p className="wrap-anywhere text-muted">{shown.found.join(' ')}</p>
                <Questions
                  questions={shown.questions}
                  asked={asked}
                  answers={answers}
                  onAnswer={answer}
                  mending={Boolean(failure || rehearsal.error)}
                />
              </>
            )}
            <Failed error={draft.error ?? rehearsal.error} />
            <div className="flex justify-end gap-2">
              {busy && <Button onClick={busy.cancel}>Cancel</Button>}
              <Button type="submit" tone={study && !failure ? 'plain' : 'primary'} busy={Boolean(busy)}>
                {shown ? 'Draft again' : 'Draft the study'}
              </Button>
            </div>
          </Form>
          {busy && <Loading>{busy.progress}</Loading>}
          {study && rehearsal.data && (
            <Part
              title="Does this measure the right thing?"
              about="This is one run of the draft on the repository as it stands."
            >
              <Outcome study={study} rehearsal={rehearsal.data} />
              {!failure && (
                <Button tone="primary" className="ml-auto" onClick={() => goOn('proposer')}>
                  Yes, go on to the budget
                </Button>
              )}
            </Part>
          )}
          {study && rehearsal.data && !failure && (
            <Spoil
              study={study}
              onProtect={(target) => setShown({ ...shown, study: { ...study, target } })}
            />
          )}
        </div>
        {!shown && <Goals onPick={(goal) => tell('goal', goal)} />}
        {study && (
          <div className="top-16 lg:sticky">
            <Panel
              title="Study file"
              actions={
                <Button tone="quiet" onClick={() => goOn('evaluators')}>
                  Edit it in the form
                </Button>
              }
            >
              <Log
                label="The draft"
                text={studyToYaml(study)}
                className="max-h-[70dvh] whitespace-pre! bg-surface px-4 py-3"
              />
            </Panel>
          </div>
        )}
      </div>
    </Page>
  );
}

export default function GuidedSetUp(): ReactNode {
  return (
    <KnownModels>
      <Guide />
    </KnownModels>
  );
}
