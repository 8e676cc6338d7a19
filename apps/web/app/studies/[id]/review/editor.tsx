import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, read } from '../../../../ui/api';
import { Button } from '../../../../ui/button';
import { Field, Form, TextArea } from '../../../../ui/field';
import { CARD } from '../../../../ui/page';
import { Empty, Loaded } from '../../../../ui/states';

type Props = {
  id: string;
  number: number;
  busy: boolean;
  onSave(files: Record<string, string>): void;
  onClose(): void;
};

/** A text area turns every line ending into LF; each line that is as it was gets its own ending back. */
function withEndings(edited: string, original: string): string {
  const lines = original.split(/(?<=\n)/);
  const known = new Map(lines.map((line) => [line.replace(/\r\n$/, '\n'), line]));
  const ending = lines[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  return edited
    .split(/(?<=\n)/)
    .map((line) => known.get(line) ?? line.replace(/\n$/, ending))
    .join('');
}

export function Editor({ id, number, busy, onSave, onClose }: Props): ReactNode {
  const [edits, setEdits] = useState<Record<string, string>>({});
  const query = useQuery({
    queryKey: ['texts', id, number],
    queryFn: () => read(api.studies[':id'].candidates[':number'].texts.$get({ param: { id, number } })),
    gcTime: 0,
  });
  const changed = Object.keys(edits).length > 0;
  return (
    <Form
      aria-label="Edit by hand"
      className={`${CARD} grid grid-cols-1 gap-3 p-4`}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
        key === 'Enter' && (ctrlKey || metaKey) && changed && currentTarget.requestSubmit()
      }
      onSubmit={() => onSave(edits)}
    >
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="flex-1 basis-60 text-muted text-xs">
          These are the files with this change and none of the later ones, which are merged onto your edit.
        </p>
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" tone="primary" busy={busy} disabled={!changed} title="Ctrl+Enter">
          Approve my version
        </Button>
      </div>
      <Loaded query={query}>
        {(files) =>
          files.length === 0 ? (
            <Empty title="Nothing to edit">This change holds no text file of up to 1 MB.</Empty>
          ) : (
            files.map(({ path, text }, at) => (
              <Field key={path} label={path}>
                <TextArea
                  autoFocus={at === 0}
                  defaultValue={text}
                  className="max-h-[60dvh]!"
                  onChange={({ target }) => setEdits({ ...edits, [path]: withEndings(target.value, text) })}
                />
              </Field>
            ))
          )
        }
      </Loaded>
    </Form>
  );
}
