import { type ReactNode, useState } from 'react';
import type { StudySpec } from '#core/study/study';
import { Steering as Schema, type StudyUpdate } from '#core/views/study';
import { api, useAction } from '../../../../ui/api';
import { Button } from '../../../../ui/button';
import { Form } from '../../../../ui/field';
import { Any, Body } from '../../../../ui/form/fields';
import { child, problemsOf, rootSlot } from '../../../../ui/form/slot';
import { CARD } from '../../../../ui/page';
import { useMay } from '../../../../ui/role';
import { Failed } from '../../../../ui/states';

export function SteeringForm({
  study: { id, name, stop, stopReason },
  spec,
}: {
  study: StudyUpdate;
  spec: StudySpec;
}): ReactNode {
  const [edited, setEdited] = useState<unknown>();
  const { program, parallel, review } = spec;
  const proposer = spec.proposer.kind === 'model' ? spec.proposer : undefined;
  const draft = edited ?? { name, stop, program, parallel, review, proposer };
  const slot = rootSlot(Schema, draft, setEdited, problemsOf(Schema, draft));
  // A key that is left out stays as it was, so an emptied one is sent as empty.
  const save = useAction(
    () =>
      api.studies[':id'].$patch({
        param: { id },
        json: {
          program: { text: '' },
          stop: {},
          review: 'end',
          parallel: null,
          ...JSON.parse(JSON.stringify(draft)),
        },
      }),
    [],
  );
  const manages = useMay('manage');
  return (
    <Form
      className={`${CARD} grid grid-cols-1 gap-x-8 gap-y-4 p-4 lg:grid-cols-2`}
      onSubmit={() => save.mutate(undefined, { onSuccess: () => setEdited(undefined) })}
    >
      <fieldset disabled={!manages} className="grid min-w-0 content-start gap-3 sm:grid-cols-3">
        <Any slot={child(slot, 'name')} />
        <Any slot={child(slot, 'parallel')} />
        <Any slot={child(slot, 'review')} />
        <Body slot={child(slot, 'program')} />
      </fieldset>
      <fieldset disabled={!manages} className="grid min-w-0 content-start gap-3">
        <Body slot={child(slot, 'stop')} />
        {proposer && (
          <fieldset className="col-span-full min-w-0 border-t pt-2">
            <legend className="pr-2 font-medium text-muted text-xs">Proposer</legend>
            <Body slot={child(slot, 'proposer')} />
          </fieldset>
        )}
      </fieldset>
      <div hidden={!manages} className="col-span-full grid gap-3">
        <Failed error={save.error} />
        <div className="flex items-center gap-3">
          <Button
            type="submit"
            tone="primary"
            busy={save.isPending}
            disabled={!edited || slot.problems.length > 0}
          >
            Save
          </Button>
          <p role="status" className="text-muted">
            {save.isSuccess && !edited && 'Saved. '}
            {stopReason
              ? 'The climb is over; extend or fork the study to climb again.'
              : 'Changes apply from the next candidate on.'}
          </p>
        </div>
      </div>
    </Form>
  );
}
