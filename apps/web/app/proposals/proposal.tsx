import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { read, useAction } from '../../ui/api';
import { Button, buttonClass } from '../../ui/button';
import { Choice, Field, Form, Input, Select, TextArea } from '../../ui/field';
import { Log } from '../../ui/log';
import { CARD, Page } from '../../ui/page';
import { select } from '../../ui/selection';
import { Failed, Loaded } from '../../ui/states';
import { type Placed, proposalApi } from './place';

const WAYS = [
  { value: 'files', label: 'Edit files' },
  { value: 'diff', label: 'Paste a diff' },
];

type EditorProps = Placed & { edited: Record<string, string>; onEdit(path: string, text: string): void };

function FileEditor({ param, edited, onEdit }: EditorProps): ReactNode {
  const [chosen, choose] = useState<string>();
  const listing = useQuery({
    queryKey: ['parent', param],
    queryFn: () => read(proposalApi.files.$get({ param, query: {} })),
  });
  const { path = '', editable } = listing.data?.files.find((file) => !chosen || file.path === chosen) ?? {};
  const file = useQuery({
    queryKey: ['parent', param, path],
    queryFn: () => read(proposalApi.file.$get({ param, query: { path } })),
    enabled: path !== '',
  });
  return (
    <Loaded query={listing}>
      {({ files }) => (
        <>
          <Field label="File">
            <Select value={path} onChange={({ target }) => choose(target.value)}>
              {files.map((each) => (
                <option key={each.path} value={each.path}>
                  {each.path}
                  {Object.hasOwn(edited, each.path) ? ' (edited)' : !each.editable && ' (read only)'}
                </option>
              ))}
            </Select>
          </Field>
          <Loaded query={file}>
            {({ text }) => (
              <Field label="Contents">
                <TextArea
                  readOnly={!editable}
                  value={Object.hasOwn(edited, path) ? edited[path] : text}
                  // A text area gives LF alone, which would change every line of a CRLF file.
                  onChange={({ target }) =>
                    onEdit(path, target.value.replaceAll('\n', /\r?\n/.exec(text)?.[0] ?? '\n'))
                  }
                />
              </Field>
            )}
          </Loaded>
        </>
      )}
    </Loaded>
  );
}

function Answer({ param }: Placed): ReactNode {
  const [hypothesis, setHypothesis] = useState('');
  const [way, setWay] = useState('files');
  const [diff, setDiff] = useState('');
  const [files, setFiles] = useState<Record<string, string>>({});
  const send = useAction(() =>
    proposalApi.$put({ param, json: { hypothesis, ...(way === 'diff' ? { diff } : { files }) } }),
  );
  return (
    <Form
      className={`${CARD} grid grid-cols-1 gap-4 p-4`}
      onSubmit={() => send.mutate(undefined, { onSuccess: () => select({ sent: 1 }, 'replaceState') })}
    >
      <Field label="Hypothesis" hint="What the change does, and why it should score better">
        <Input
          required
          maxLength={1000}
          value={hypothesis}
          onChange={({ target }) => setHypothesis(target.value)}
        />
      </Field>
      <Choice label="Form of the change" options={WAYS} value={way} onChange={setWay} />
      {way === 'diff' ? (
        <Field label="Diff" hint="A unified diff against the parent">
          <TextArea
            required
            className="min-h-40"
            value={diff}
            onChange={({ target }) => setDiff(target.value)}
          />
        </Field>
      ) : (
        <FileEditor
          param={param}
          edited={files}
          onEdit={(path, text) => setFiles({ ...files, [path]: text })}
        />
      )}
      <Failed error={send.error} />
      <Button type="submit" tone="primary" busy={send.isPending} className="justify-self-end">
        Submit
      </Button>
    </Form>
  );
}

export function Proposal({ param }: Placed): ReactNode {
  const offer = useQuery({
    queryKey: ['brief', param],
    queryFn: () => read(proposalApi.brief.$get({ param })),
  });
  return (
    <Page
      title={`Propose #${param.number}`}
      actions={
        Boolean(offer.data?.parent.length) && (
          <a className={buttonClass()} href={`/api/v1/proposals/${param.id}/${param.number}/patch`}>
            <Download aria-hidden className="size-3.5" />
            Patch to the parent
          </a>
        )
      }
    >
      <Loaded query={offer}>
        {({ brief }) => (
          <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
            <Log label="Brief" text={brief} className="max-h-[75dvh]" />
            <Answer param={param} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
