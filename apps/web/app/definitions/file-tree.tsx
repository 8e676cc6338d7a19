import { ChevronRight, File, Folder } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { count } from '#core/format';
import { editableBy } from '#core/tree/editable';
import { Badge } from '../../ui/badge';
import { useUnfolding } from '../../ui/unfolding';
import { type Entry, entriesOf, toggled } from './tree';

const ENTRIES_AT_ONCE = 200;

type Picking = { editable: Set<string>; uncommitted: string[]; toggle(entry: Entry, on: boolean): void };

function Row({ entry, ...picking }: Picking & { entry: Entry }): ReactNode {
  const [open, setOpen] = useState(false);
  const { name, path, files, isFolder } = entry;
  const picked = files.filter((file) => picking.editable.has(file)).length;
  const Icon = isFolder ? Folder : File;
  return (
    <li>
      <div className="flex h-6.5 items-center rounded pr-2 hover:bg-sunken">
        {isFolder ? (
          <button
            type="button"
            aria-label={`Open ${path}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
            className="grid size-6 shrink-0 place-items-center text-muted"
          >
            <ChevronRight aria-hidden className={`size-3.5 ${open ? 'rotate-90' : ''}`} />
          </button>
        ) : (
          <span className="w-6 shrink-0" />
        )}
        <label className="flex min-w-0 flex-1 cursor-pointer items-center gap-2">
          <input
            type="checkbox"
            aria-label={path}
            checked={picked === files.length}
            ref={(box) => {
              if (box) box.indeterminate = picked > 0 && picked < files.length;
            }}
            onChange={({ target }) => picking.toggle(entry, target.checked)}
          />
          <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
          <span className="truncate">{name}</span>
          {picking.uncommitted.some((file) => `${file}/`.startsWith(`${path}/`)) && (
            <Badge tone="warn">uncommitted</Badge>
          )}
        </label>
      </div>
      {open && <Level files={files} folder={`${path}/`} {...picking} />}
    </li>
  );
}

function Level({ files, folder, ...picking }: Picking & { files: string[]; folder: string }): ReactNode {
  const entries = useMemo(() => entriesOf(files, folder), [files, folder]);
  const [shown, more] = useUnfolding(entries, ENTRIES_AT_ONCE, 'entry', 'entries');
  return (
    <ul className={folder && 'pl-5'}>
      {shown.map((entry) => (
        <Row key={entry.path} entry={entry} {...picking} />
      ))}
      {more && <li>{more}</li>}
    </ul>
  );
}

type Props = {
  files: string[];
  uncommitted: string[];
  patterns: string[];
  onChange(patterns: string[]): void;
};

export function FileTree({ files, uncommitted, patterns, onChange }: Props): ReactNode {
  const globs = patterns.join('\n');
  const editable = useMemo(
    () => new Set(files.filter(editableBy(globs.split('\n').filter((glob) => /[^!/]/.test(glob))))),
    [files, globs],
  );
  return (
    <fieldset aria-label="Files" className="min-w-0 rounded-lg border">
      <div className="max-h-64 overflow-y-auto p-1">
        <Level
          files={files}
          folder=""
          {...{ editable, uncommitted }}
          toggle={(entry, on) => onChange(toggled(patterns, files, entry, on))}
        />
      </div>
      <p className="border-t px-3 py-1.5 text-muted text-xs">
        {editable.size} of {count(files.length, 'file')} may be edited. Leave out the benchmark and the tests.
      </p>
    </fieldset>
  );
}
