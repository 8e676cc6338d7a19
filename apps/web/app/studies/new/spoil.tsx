import { FlaskConical, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '#core/format';
import { exposed, partInWords, protecting } from '#core/guide/spoil';
import type { StudySpec } from '#core/study/study';
import type { TargetSpec } from '#core/study/target';
import { api } from '../../../ui/api';
import { Badge } from '../../../ui/badge';
import { Button } from '../../../ui/button';
import { Sentence } from '../../../ui/page';
import { Failed, Loading, Notice } from '../../../ui/states';
import { useErrand } from './guided/use-errand';
import { Part } from './part';

type Props = { study: StudySpec; onProtect(target: TargetSpec): void };

export function Spoil({ study, onProtect }: Props): ReactNode {
  const spoil = useErrand<'spoil', StudySpec>((spec, options) =>
    api.spoil.$post({ json: { study: spec } }, options),
  );
  const { parts = [], untried = 0 } = spoil.data ?? {};
  const unmeasured = parts.filter(({ noticed }) => !noticed).length;
  const isProtected = exposed(study.target, parts).length === 0;
  const protect = (
    <Button
      icon={ShieldCheck}
      onClick={() => onProtect({ ...study.target, ...protecting(study.target, parts) })}
    >
      Protect them
    </Button>
  );
  return (
    <Part
      title="Test the evaluator"
      about="Empties each editable file or drops each section, and shows which losses nothing notices. It takes one run for each, up to 20, outside the study's budget."
      actions={
        spoil.isPending ? (
          <Button onClick={spoil.cancel}>Cancel</Button>
        ) : (
          <Button icon={FlaskConical} onClick={() => spoil.mutate(study)}>
            Spoil the target
          </Button>
        )
      }
    >
      {spoil.isPending && <Loading>{spoil.progress}</Loading>}
      <Failed error={spoil.error} />
      {spoil.data &&
        (isProtected ? (
          <Notice tone="good">
            {unmeasured === 0 ? 'Every loss was noticed.' : `Protected ${count(unmeasured, 'part')}.`}
          </Notice>
        ) : (
          <Notice
            tone="warn"
            action={protect}
          >{`Nothing measures ${count(unmeasured, 'part')}, so the loop is free to cut there.`}</Notice>
        ))}
      {parts
        .toSorted((a, b) => Number(a.noticed) - Number(b.noticed))
        .map((part, at) => (
          <p key={at} className="wrap-anywhere">
            <Badge tone={part.noticed ? 'neutral' : 'warn'}>{part.noticed ? 'Noticed' : 'Unmeasured'}</Badge>{' '}
            <span className="font-medium">{partInWords(part)}</span>{' '}
            <span className="text-muted">
              <Sentence>{part.reason}</Sentence>
            </span>
          </p>
        ))}
      {untried > 0 && <p className="text-muted">Not tried: {count(untried, 'smaller part')}.</p>}
    </Part>
  );
}
