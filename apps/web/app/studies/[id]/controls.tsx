import {
  Archive,
  ChevronDown,
  Copy,
  Download,
  Ellipsis,
  GitFork,
  Pause,
  Play,
  Plus,
  Square,
  Trash2,
  Trophy,
} from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { ExportFormat, StudyUpdate } from '#core/views/study';
import { api, useAction } from '../../../ui/api';
import { Button } from '../../../ui/button';
import { Dialog, FormDialog } from '../../../ui/dialog';
import { Checkbox } from '../../../ui/field';
import { Menu } from '../../../ui/menu';
import { useMay } from '../../../ui/role';
import { deleteStudy } from '../use-study';
import { BranchDialog } from './delivery';
import { ExtendDialog, ForkDialog } from './steering/fork';

const EXPORTS: Record<ExportFormat, string> = {
  patch: 'Patch',
  series: 'Series of commits',
  files: 'Final files',
  report: 'Report',
  tsv: 'results.tsv',
  yaml: 'Study file',
};

/** Fetched first, so that a failed export is an error on the page and never a saved file. */
async function download(id: string, format: ExportFormat): Promise<void> {
  const response: Response = await api.studies[':id'].export.$get({ param: { id }, query: { format } });
  const link = document.createElement('a');
  link.href = URL.createObjectURL(await response.blob());
  link.download = response.headers.get('content-disposition')?.split('"')[1] ?? '';
  link.click();
  URL.revokeObjectURL(link.href);
}

function StopDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const [skipAudit, setSkipAudit] = useState(false);
  return (
    <FormDialog
      title="Stop the climb?"
      about="No more candidates are proposed. What was kept is audited, and the patch is measured afresh."
      submit="Stop the climb"
      action={() => api.studies[':id'].stop.$post({ param: { id }, query: { skipAudit: String(skipAudit) } })}
      stale={['study', id]}
      onClose={onClose}
    >
      <Checkbox checked={skipAudit} onChange={setSkipAudit}>
        Skip the audit: it ends sooner, but changes that add nothing stay in
      </Checkbox>
    </FormDialog>
  );
}

export function Controls({
  study: { id, name, status, halt, phase, archived, imported },
}: {
  study: StudyUpdate;
}): ReactNode {
  const router = useRouter();
  const [dialog, setDialog] = useState<'stop' | 'delete' | 'branch' | 'extend' | 'fork'>();
  const close = (): void => setDialog(undefined);
  const study = api.studies[':id'];
  const running = status === 'running';
  const manages = useMay('manage');
  const live = manages && (running || status === 'paused');
  const toggle = useAction(
    () => (running ? study.pause : study.resume).$post({ param: { id } }),
    ['study', id],
  );
  const save = useAction((format: ExportFormat) => download(id, format));
  const archive = useAction(
    () => study.archived.$put({ param: { id }, json: { archived: !archived } }),
    ['study', id],
  );
  const failed = [toggle, save, archive].find(({ error }) => error);
  return (
    <>
      {live && halt?.kind !== 'review' && (
        <Button
          tone={running ? 'plain' : 'primary'}
          icon={running ? Pause : Play}
          busy={toggle.isPending}
          onClick={() => toggle.mutate()}
        >
          {running ? 'Pause' : halt?.kind === 'ready' ? 'Start' : 'Resume'}
        </Button>
      )}
      {live && phase !== 'confirm' && (
        <Button icon={Square} onClick={() => setDialog('stop')}>
          Stop
        </Button>
      )}
      <Menu
        items={[
          ...Object.entries(EXPORTS).map(
            ([format, label]) =>
              (!imported || format === 'tsv') && {
                label,
                onSelect: () => save.mutate(format as ExportFormat),
              },
          ),
          manages && !imported && { label: 'Push a branch…', onSelect: () => setDialog('branch') },
        ]}
      >
        <Button tone={status === 'finished' ? 'primary' : 'plain'} icon={Download} busy={save.isPending}>
          Export <ChevronDown aria-hidden className="size-3.5" />
        </Button>
      </Menu>
      {manages && (
        <Menu
          items={[
            !imported && { label: 'Extend…', icon: Plus, onSelect: () => setDialog('extend') },
            !imported && { label: 'Fork…', icon: GitFork, onSelect: () => setDialog('fork') },
            !imported &&
              status === 'finished' && {
                label: 'Promote…',
                icon: Trophy,
                onSelect: () => router.push(`/promotions/new?study=${id}`),
              },
            !imported && {
              label: 'Duplicate',
              icon: Copy,
              onSelect: () => router.push(`/studies/new?from=${id}`),
            },
            !running && {
              label: archived ? 'Unarchive' : 'Archive',
              icon: Archive,
              onSelect: () => archive.mutate(),
            },
            { label: 'Delete', icon: Trash2, onSelect: () => setDialog('delete') },
          ]}
        >
          <Button icon={Ellipsis} aria-label="More actions" />
        </Menu>
      )}
      {dialog === 'stop' && <StopDialog id={id} onClose={close} />}
      {dialog === 'branch' && <BranchDialog id={id} onClose={close} />}
      {dialog === 'extend' && <ExtendDialog id={id} finished={status === 'finished'} onClose={close} />}
      {dialog === 'fork' && <ForkDialog id={id} onClose={close} />}
      {dialog === 'delete' && (
        <FormDialog
          title={`Delete ${name}?`}
          about="Its candidates, measurements and patch go for good. The repository is not touched."
          submit="Delete"
          danger
          action={() => deleteStudy(id).then(() => router.replace('/'))}
          onClose={close}
        />
      )}
      {failed && <Dialog title="That did not work" about={failed.error?.message} onClose={failed.reset} />}
    </>
  );
}
