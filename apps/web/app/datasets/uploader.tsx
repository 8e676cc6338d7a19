import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { count } from '#core/format';
import { nameAfter, uploadForm } from '#core/formats/datasets/form';
import type { Upload } from '#core/formats/datasets/upload';
import { DatasetName } from '#core/study/dataset';
import type { DatasetPreview, SavedDataset } from '#core/views/dataset';
import { api, read, useAction } from '../../ui/api';
import { Button } from '../../ui/button';
import { Checkbox, Field, Input } from '../../ui/field';
import { Failed, Loaded, Notice } from '../../ui/states';
import { guessUses, mappingOf, PreviewTable } from './preview';
import { datasetApi, STALE, useDatasets } from './queries';
import { Source } from './source';

type Props = {
  /** The dataset to add a version to; else a new one is named. */
  into?: string;
  onSaved(saved: SavedDataset, splitColumn: string | undefined): void;
};

function Mapper({
  upload,
  sheet,
  preview,
  into,
  onSaved,
}: Props & { upload: Upload; sheet?: string; preview: DatasetPreview }): ReactNode {
  const [uses, setUses] = useState(() => guessUses(preview));
  const [noAnswers, setNoAnswers] = useState(false);
  const [inputsMeant, setInputsMeant] = useState(false);
  const [name, setName] = useState(into ?? nameAfter(upload.name));
  const form = uploadForm(upload, { sheet, ...(uses && mappingOf(uses, preview, inputsMeant)) });
  const check = useQuery({
    queryKey: ['upload', useId(), form.options],
    queryFn: () => read(api.datasets.preview.$post({ form })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const save = useAction(() => read(datasetApi.versions.$post({ param: { name }, form })), STALE);
  const taken = useDatasets().data?.some((dataset) => dataset.name === name) && !into && !save.isPending;
  const misnamed = taken
    ? 'is taken. To add a version, open that dataset'
    : DatasetName.safeParse(name).error?.issues[0]?.message;
  const problem = check.data?.problem;
  const unanswered =
    uses && !uses.expected && !preview.columns.some((column) => column.startsWith('__expected'));
  // An answer that is left as an input would be shown to the task.
  const doubtful = unanswered && uses.inputs.length > 1;
  return (
    <>
      <PreviewTable preview={preview} uses={uses} onChange={setUses} />
      <p className="text-muted text-xs">
        {count(preview.count, 'item')}
        {preview.count > preview.items.length && `, of which the first ${preview.items.length} are shown`}.{' '}
        {uses && 'A task sees the inputs only. '}
        {unanswered &&
          (!doubtful || noAnswers) &&
          'No column holds the expected answer, so a judge or a command must score these items. '}
        {preview.notes.join(' ')}
      </p>
      {doubtful && (
        <Notice tone={noAnswers ? 'neutral' : 'warn'} title="Which column holds the expected answer?">
          <p className="mb-1">Set its use above, or the task will be shown it.</p>
          <Checkbox checked={noAnswers} onChange={setNoAnswers}>
            None of them does
          </Checkbox>
        </Notice>
      )}
      {problem && <Notice tone="bad">{problem}</Notice>}
      {(inputsMeant || problem?.includes('`inputs`')) && (
        <Checkbox checked={inputsMeant} onChange={setInputsMeant}>
          The task is meant to see all of these inputs
        </Checkbox>
      )}
      <Failed error={save.error ?? check.error} />
      <div className="flex flex-wrap items-start justify-end gap-3">
        {!into && (
          <Field label="Dataset name" className="mr-auto w-72" problem={misnamed && `This name ${misnamed}.`}>
            <Input value={name} onChange={({ target }) => setName(target.value)} />
          </Field>
        )}
        <Button
          tone="primary"
          className={into ? '' : 'mt-5'}
          busy={save.isPending}
          disabled={Boolean(problem || misnamed || (doubtful && !noAnswers))}
          onClick={() =>
            save.mutate(undefined, { onSuccess: (saved) => onSaved(saved, uses?.split ?? undefined) })
          }
        >
          {into ? 'Save as a new version' : 'Save dataset'}
        </Button>
      </div>
    </>
  );
}

function Reading({ upload, ...props }: Props & { upload: Upload }): ReactNode {
  const [sheet, setSheet] = useState<string>();
  const reading = useQuery({
    queryKey: ['upload', useId(), sheet],
    queryFn: () => read(api.datasets.preview.$post({ form: uploadForm(upload, { sheet }) })),
    gcTime: 0,
  });
  return (
    <>
      {/\.xls[xm]$/i.test(upload.name) && (
        <Field label="Sheet" className="w-72" hint="Needed only when the workbook has several.">
          <Input
            onBlur={({ target }) => setSheet(target.value || undefined)}
            onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
          />
        </Field>
      )}
      <Loaded query={reading} loading="Reading">
        {(preview) => <Mapper key={sheet} {...{ upload, sheet, preview }} {...props} />}
      </Loaded>
    </>
  );
}

/** From a file, pasted rows or a folder, through a preview, to a stored version. */
export function Uploader(props: Props): ReactNode {
  const [picked, setPicked] = useState<{ upload?: Upload; turn: number }>({ turn: 0 });
  return (
    <div className="grid grid-cols-1 gap-3">
      <Source onChange={(upload) => setPicked(({ turn }) => ({ upload, turn: turn + 1 }))} />
      {picked.upload && <Reading key={picked.turn} upload={picked.upload} {...props} />}
    </div>
  );
}
