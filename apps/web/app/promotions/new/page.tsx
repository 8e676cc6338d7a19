'use client';
import { useQuery } from '@tanstack/react-query';
import { Plus, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { head } from '#core/format';
import { type PromotionInput, PromotionSettings } from '#core/views/promotion';
import type { StudyListing } from '#core/views/study';
import { api, read, useAction } from '../../../ui/api';
import { Button } from '../../../ui/button';
import { Field, Form, Select } from '../../../ui/field';
import { Any, GRID } from '../../../ui/form/fields';
import { child, problemsOf, recordOf, rootSlot } from '../../../ui/form/slot';
import { Page, Panel } from '../../../ui/page';
import { useSelected } from '../../../ui/selection';
import { Empty, Failed, Loaded, Loading } from '../../../ui/states';
import { KnownModels } from '../../settings/models';
import { Prices } from '../../studies/new/prices';
import { useSpec, useStudy } from '../../studies/use-study';

type Finalist = PromotionInput['finalists'][number];
type RowProps = { studies: StudyListing[]; finalist: Finalist; onChange(finalist: Finalist): void };

function FinalistFields({ studies, finalist: { study, candidate }, onChange }: RowProps): ReactNode {
  const kept = useStudy(study).data?.candidates.filter(({ verdict }) => verdict === 'keep');
  return (
    <div className={`${GRID} flex-1`}>
      <Field label="Study">
        <Select value={study} onChange={({ target }) => onChange({ study: target.value })}>
          {studies.map(({ id, name }) => (
            <option key={id} value={id}>
              {name} ({id})
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Changes">
        <Select
          value={candidate ?? ''}
          onChange={({ target }) => onChange({ study, candidate: Number(target.value) || undefined })}
        >
          <option value="">Its patch</option>
          {kept?.map(({ number, hypothesis }) => (
            <option key={number} value={number}>
              Up to #{number}: {head(hypothesis, 60)}
            </option>
          ))}
        </Select>
      </Field>
    </div>
  );
}

function Setup({ studies, first }: { studies: StudyListing[]; first: string }): ReactNode {
  const router = useRouter();
  const [finalists, setFinalists] = useState<Finalist[]>([{ study: first }]);
  const [settings, setSettings] = useState<unknown>({});
  const slot = rootSlot(PromotionSettings, settings, setSettings, problemsOf(PromotionSettings, settings));
  const studyCap = useSpec(finalists[0]?.study ?? first).data?.stop?.usd;
  const start = useAction(async () => {
    const { id } = await read(api.promotions.$post({ json: { ...recordOf(settings), finalists } }));
    router.push(`/promotions/${id}`);
  });
  return (
    <Form className="grid max-w-3xl grid-cols-1 gap-4" onSubmit={() => start.mutate()}>
      <Panel title="Finalists" about="The first one's study gives the commit, the evaluators and the items.">
        <div className="grid grid-cols-1 gap-3 p-4">
          {finalists.map((finalist, at) => (
            <fieldset key={at} aria-label={`Finalist ${at + 1}`} className="flex min-w-0 items-end gap-1">
              <FinalistFields
                {...{ studies, finalist }}
                onChange={(next) => setFinalists(finalists.with(at, next))}
              />
              <Button
                tone="quiet"
                icon={Trash2}
                aria-label={`Remove finalist ${at + 1}`}
                disabled={finalists.length === 1}
                onClick={() => setFinalists(finalists.toSpliced(at, 1))}
              />
            </fieldset>
          ))}
          <Button
            icon={Plus}
            className="w-fit"
            onClick={() => setFinalists([...finalists, { study: first }])}
          >
            Add finalist
          </Button>
        </div>
      </Panel>
      <Panel title="Models and gate" about="Each finalist counts as a look at its study's test split.">
        <div className="grid grid-cols-1 gap-3 p-4 sm:grid-cols-2">
          {Object.keys(PromotionSettings.shape).map((key) => (
            <Any key={key} slot={child(slot, key)} />
          ))}
          {(recordOf(settings).usd ?? studyCap) !== undefined && <Prices draft={slot} />}
        </div>
      </Panel>
      <Failed error={start.error} />
      <Button
        type="submit"
        tone="primary"
        className="w-fit"
        busy={start.isPending}
        disabled={slot.problems.length > 0}
      >
        Start measuring
      </Button>
    </Form>
  );
}

export default function NewPromotion(): ReactNode {
  const query = useQuery({ queryKey: ['studies'], queryFn: () => read(api.studies.$get()) });
  const asked = useSelected('study');
  // A list from before the study finished would lack it, and another would be offered in its place.
  if (!query.isFetchedAfterMount) return <Loading />;
  return (
    <Page title="New promotion">
      <Loaded query={query}>
        {(all) => {
          const studies = all.filter(({ status, imported }) => status === 'finished' && !imported);
          const first = studies.find(({ id }) => id === asked) ?? studies[0];
          return first ? (
            <KnownModels>
              <Setup studies={studies} first={first.id} />
            </KnownModels>
          ) : (
            <Empty title="No study has finished">Finalists come from finished studies.</Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}
