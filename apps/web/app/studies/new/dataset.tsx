import { type ReactNode, useEffect, useRef, useState } from 'react';
import { isRecord, SPLITS } from '#core/dataset/item';
import { DEFAULT_SHARES, FEWEST_TO_SPLIT } from '#core/dataset/splits';
import { count } from '#core/format';
import { DatasetSpec } from '#core/study/dataset';
import { Button } from '../../../ui/button';
import { Choice, Field, Select } from '../../../ui/field';
import { Any, GRID } from '../../../ui/form/fields';
import { child, optionsOf, recordOf, type Slot } from '../../../ui/form/slot';
import { Disclosure } from '../../../ui/page';
import { useDatasets } from '../../datasets/queries';
import { SplitSummary } from '../../datasets/splits';
import { Uploader } from '../../datasets/uploader';
import { Part } from './part';
import type { StepProps } from './steps';

/** Each kind of split: what it starts as, and the keys that it asks for. */
const KINDS = [
  { value: 'default', label: 'Default', start: undefined, keys: [] },
  { value: 'sizes', label: 'Counts or shares', start: DEFAULT_SHARES, keys: [...SPLITS] },
  { value: 'column', label: 'By a column', start: { column: 'split' }, keys: ['column'] },
  { value: 'none', label: 'No split', start: 'none', keys: [] },
];

function SplitFields({ slot }: { slot: Slot }): ReactNode {
  const [picked, pick] = useState('default');
  const { value } = slot;
  const held = isRecord(value) ? ('column' in value ? 'column' : 'sizes') : value;
  // Emptying a field drops the key, and its kind must stay in view.
  const kind = KINDS.find((each) => each.value === (held ?? (picked === 'none' ? 'default' : picked)));
  const shape = optionsOf(slot.shape).find(({ required }) => required?.[0] === kind?.keys[0]) ?? {};
  return (
    <>
      <Choice
        label="Split"
        options={KINDS}
        value={kind?.value}
        onChange={(next) => {
          pick(next);
          slot.set(KINDS.find((each) => each.value === next)?.start);
        }}
      />
      <div className={`${GRID} empty:hidden`}>
        {kind?.keys.map((key) => (
          <Any key={key} slot={child({ ...slot, shape }, key)} />
        ))}
      </div>
    </>
  );
}

export function DatasetPicker({ study, about }: StepProps & { about: string }): ReactNode {
  const dataset = child(study, 'dataset');
  // An upload ends later, and must not bring back the draft as it was when the upload began.
  const latest = useRef(dataset);
  useEffect(() => {
    latest.current = dataset;
  });
  const stored = useDatasets().data ?? [];
  const [uploading, setUploading] = useState(false);
  const name = String(recordOf(dataset.value).name ?? '');
  return (
    <Part
      title="Dataset"
      about={about}
      actions={
        <Button onClick={() => setUploading(!uploading)}>{uploading ? 'Cancel' : 'Upload or paste'}</Button>
      }
    >
      {uploading ? (
        <Uploader
          onSaved={(saved, column) => {
            latest.current.set({ name: saved.name, ...(column && { split: { column } }) });
            setUploading(false);
          }}
        />
      ) : (
        <Field label="Stored dataset">
          <Select
            value={name}
            onChange={({ target }) => dataset.set(target.value ? { name: target.value } : undefined)}
          >
            <option value="">None</option>
            {name && !stored.some((each) => each.name === name) && <option>{name}</option>}
            {stored.map((each) => (
              <option key={each.name} value={each.name}>
                {each.name} ({count(each.count, 'item')})
              </option>
            ))}
          </Select>
        </Field>
      )}
    </Part>
  );
}

export function DatasetStep({ study }: StepProps): ReactNode {
  const dataset = child(study, 'dataset');
  const name = String(recordOf(dataset.value).name ?? '');
  const spec = DatasetSpec.safeParse(dataset.value).data;
  return (
    <>
      <DatasetPicker
        study={study}
        about="The examples that a dataset evaluator runs on. Skip this if a command of yours prints the metric."
      />
      {name && (
        <Part
          title="Split"
          about={`Fit informs the proposer, validation decides, and test is opened at the end. By default, fewer than ${FEWEST_TO_SPLIT} items are not split.`}
        >
          <SplitFields key={name} slot={child(dataset, 'split')} />
          {spec && <SplitSummary spec={spec} />}
          <Disclosure summary="More options">
            <div className={GRID}>
              {['version', 'repeats', 'seed'].map((key) => (
                <Any key={key} slot={child(dataset, key)} />
              ))}
            </div>
          </Disclosure>
        </Part>
      )}
    </>
  );
}
