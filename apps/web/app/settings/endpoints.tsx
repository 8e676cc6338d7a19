import { Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { count } from '#core/format';
import { DEFAULT_CONCURRENCY, type EndpointView } from '#core/views/endpoint';
import { api } from '../../ui/api';
import { Badge } from '../../ui/badge';
import { Button, Spinner } from '../../ui/button';
import { DeleteButton, FormDialog } from '../../ui/dialog';
import { Checkbox, Field, Input } from '../../ui/field';
import { Notice } from '../../ui/states';
import { useCatalogues, useEndpoints } from './models';
import { Section } from './section';

type EditorProps = { endpoint: EndpointView; onClose(): void };

function Editor({ endpoint: { hasKey, ...stored }, onClose }: EditorProps): ReactNode {
  const taken = useEndpoints().data?.map(({ name }) => name) ?? [];
  const [draft, setDraft] = useState({ ...stored, concurrency: String(stored.concurrency), key: '' });
  const [dropKey, setDropKey] = useState(false);
  const text = (name: 'name' | 'baseUrl' | 'key' | 'concurrency'): object => ({
    value: draft[name],
    onChange: ({ target }: { target: HTMLInputElement }) => setDraft({ ...draft, [name]: target.value }),
  });
  const keyHint = !hasKey
    ? 'Stored encrypted, and never shown again. A local server may need none.'
    : draft.baseUrl === stored.baseUrl
      ? 'Leave it empty to keep the stored key.'
      : 'The stored key does not follow a changed URL: enter it again.';
  async function save(): Promise<void> {
    if (!stored.name && taken.includes(draft.name.trim()))
      throw new Error('An endpoint has that name already. Edit it, or choose another.');
    await api.endpoints.$post({
      json: { ...draft, key: dropKey ? '' : draft.key || undefined, concurrency: Number(draft.concurrency) },
    });
  }
  return (
    <FormDialog
      title={stored.name || 'New endpoint'}
      about="Any server that speaks OpenAI's chat API."
      submit="Save"
      action={save}
      stale={['endpoints']}
      onClose={onClose}
    >
      {!stored.name && (
        <Field label="Name">
          <Input required {...text('name')} />
        </Field>
      )}
      <Field label="Base URL">
        <Input required placeholder="https://api.openai.com/v1" {...text('baseUrl')} />
      </Field>
      <Field label="Key" hint={keyHint}>
        <Input type="password" autoComplete="new-password" disabled={dropKey} {...text('key')} />
      </Field>
      {hasKey && (
        <Checkbox checked={dropKey} onChange={setDropKey}>
          Remove the stored key
        </Checkbox>
      )}
      <Field label="Requests at once" hint="Over all workers">
        <Input type="number" required min={1} {...text('concurrency')} />
      </Field>
      <Checkbox checked={draft.isDefault} onChange={(isDefault) => setDraft({ ...draft, isDefault })}>
        Use it when a study names no endpoint
      </Checkbox>
    </FormDialog>
  );
}

function AddEndpoint(): ReactNode {
  const [adding, setAdding] = useState(false);
  const isDefault = !useEndpoints().data?.length;
  const fresh = { name: '', baseUrl: '', hasKey: false, concurrency: DEFAULT_CONCURRENCY, isDefault };
  return (
    <>
      <Button icon={Plus} onClick={() => setAdding(true)}>
        Add endpoint
      </Button>
      {adding && <Editor endpoint={fresh} onClose={() => setAdding(false)} />}
    </>
  );
}

/** For a form that names a model: says so if none could be called, and mends that in place. */
export function EndpointNeeded(): ReactNode {
  const catalogues = useCatalogues().data;
  if (!catalogues || catalogues.some(({ problem }) => !problem)) return null;
  return (
    <Notice tone="warn" action={catalogues.length === 0 && <AddEndpoint />}>
      {catalogues[0]?.problem ?? 'A model needs an endpoint, and none is set.'}
    </Notice>
  );
}

/** Whether an endpoint answers, and with how many models. */
function Models({ endpoint }: { endpoint: string }): ReactNode {
  const { data, isFetching } = useCatalogues();
  const catalogue = data?.find((each) => each.endpoint === endpoint);
  if (!catalogue) return isFetching ? <Spinner /> : '–';
  const { models, problem } = catalogue;
  if (problem) return <p className="max-w-80 text-bad text-xs">{problem}</p>;
  return models.length > 0 ? <Badge tone="good">{count(models.length, 'model')}</Badge> : 'It lists none';
}

export function Endpoints(): ReactNode {
  const query = useEndpoints();
  const [editing, setEditing] = useState<EndpointView>();
  return (
    <Section
      title="Model endpoints"
      about="Where models are called. Keys are stored encrypted and never enter a sandbox."
      empty="None is stored. Add one, or start Belay with `OPENAI_BASE_URL` and `OPENAI_API_KEY`."
      query={query}
      keyOf={({ name }) => name}
      columns={[
        {
          header: 'Name',
          className: 'wrap-anywhere min-w-32 font-medium',
          cell: ({ name, isDefault }) => (
            <>
              {name} {isDefault && <Badge tone="accent">Default</Badge>}
            </>
          ),
        },
        {
          header: 'Base URL',
          className: 'wrap-anywhere text-muted max-sm:hidden',
          cell: ({ baseUrl }) => baseUrl,
        },
        { header: 'Models', className: 'wrap-anywhere', cell: ({ name }) => <Models endpoint={name} /> },
        { header: 'Key', className: 'max-sm:hidden', cell: ({ hasKey }) => (hasKey ? 'Stored' : 'None') },
        { header: 'At once', className: 'text-right max-sm:hidden', cell: ({ concurrency }) => concurrency },
        {
          header: 'Actions',
          className: 'w-0 whitespace-nowrap',
          cell: (row) => (
            <div className="flex">
              <Button
                tone="quiet"
                icon={Pencil}
                aria-label={`Edit ${row.name}`}
                onClick={() => setEditing(row)}
                className="-my-1"
              />
              <DeleteButton
                name={row.name}
                about="Its key goes with it, and studies that use it can call no model."
                action={() =>
                  api.endpoints[':name'].$delete({ param: { name: encodeURIComponent(row.name) } })
                }
                stale={['endpoints']}
              />
            </div>
          ),
        },
      ]}
    >
      <AddEndpoint />
      {editing && <Editor endpoint={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}
