import { useQuery } from '@tanstack/react-query';
import { memo, type ReactNode, useMemo, useSyncExternalStore } from 'react';
import { head } from '#core/format';
import { CUT } from '#core/tree/shorten';
import { LineCounts } from '../figures';
import { CARD } from '../page';
import { Empty } from '../states';
import { useUnfolding } from '../unfolding';
import { type DiffFile, type Line, markWords, pairLines, parseDiff, sliceTokens } from './parse';
import type { Colouring } from './syntax';

const FILES_AT_ONCE = 20;
const LINES_AT_ONCE = 400;
const LONGEST_LINE = 5000;
const LONGEST_COLOURED = 500;

const LOOKS = {
  same: { sign: ' ', row: '', mark: '' },
  note: { sign: ' ', row: '', mark: '' },
  added: { sign: '+', row: 'bg-good-soft', mark: 'bg-good-mark' },
  removed: { sign: '−', row: 'bg-bad-soft', mark: 'bg-bad-mark' },
};

function useWide(): boolean {
  return useSyncExternalStore(
    (changed) => {
      addEventListener('resize', changed);
      return () => removeEventListener('resize', changed);
    },
    () => innerWidth >= 768,
  );
}

type SideProps = { line?: Line; other?: Line; number?: number; colour?: Colouring };

function Text({ line, other, colour }: SideProps & { line: Line }): ReactNode {
  if (line.text.length > LONGEST_LINE) return head(line.text, LONGEST_LINE);
  const tokens = (line.text.length <= LONGEST_COLOURED && colour?.(line.text)) || [{ text: line.text }];
  let end = 0;
  return markWords(line, other).map(({ text, marked }, at) => {
    end += text.length;
    return marked ? (
      <mark key={at} className={`rounded-xs text-ink ${LOOKS[line.kind].mark}`}>
        {text}
      </mark>
    ) : (
      sliceTokens(tokens, end - text.length, text.length).map((token, index) =>
        token.className ? (
          <span key={index} className={token.className}>
            {token.text}
          </span>
        ) : (
          token.text
        ),
      )
    );
  });
}

function Side({ line, number, ...rest }: SideProps): ReactNode {
  if (!line) return <div className="bg-canvas" />;
  const { sign, row } = LOOKS[line.kind];
  return (
    <div className={`flex min-w-0 ${row}`}>
      <span className="w-11 shrink-0 select-none pr-2 text-right text-muted">{number}</span>
      <span className="w-4 shrink-0 select-none text-muted">{sign}</span>
      <span className="wrap-anywhere min-w-0 whitespace-pre-wrap pr-2">
        <Text line={line} {...rest} />
      </span>
    </div>
  );
}

function Rows({ lines, split, colour }: { lines: Line[]; split: boolean; colour?: Colouring }): ReactNode {
  const pairs = pairLines(lines);
  const counterparts = new Map(pairs.flatMap(([a, b]) => [[a, b] as const, [b, a] as const]));
  return (split ? pairs : lines.map((line) => [line])).map(([first, second], at) => (
    <div key={at} className="grid auto-cols-fr grid-flow-col divide-x">
      {first?.kind === 'note' ? (
        <div className="truncate bg-canvas px-4 py-0.5 text-muted">{first.text}</div>
      ) : (
        <>
          <Side
            line={first}
            colour={colour}
            other={first && counterparts.get(first)}
            number={split ? first?.before : (first?.after ?? first?.before)}
          />
          {split && <Side line={second} colour={colour} other={first} number={second?.after} />}
        </>
      )}
    </div>
  ));
}

/** The body of a file or a hunk. */
export const Lines = memo(function Lines({ path, lines }: { path: string; lines: Line[] }): ReactNode {
  const [shown, more] = useUnfolding(lines, LINES_AT_ONCE, 'line');
  const split = useWide();
  const syntax = useQuery({
    queryKey: ['syntax'],
    queryFn: () => import('./syntax'),
    staleTime: Infinity,
  }).data;
  return (
    <>
      <div className="border-t font-mono text-xs/5 [tab-size:4]">
        <Rows lines={shown} split={split} colour={syntax?.colouringFor(path)} />
      </div>
      {more}
    </>
  );
});

function FileView({ file: { title, lines } }: { file: DiffFile }): ReactNode {
  const total = (kind: Line['kind']): number => lines.filter((line) => line.kind === kind).length;
  return (
    <details open className={CARD}>
      <summary className="flex items-center justify-between gap-3 px-4 py-2 -outline-offset-2">
        <span className="wrap-anywhere font-medium font-mono text-xs">{title}</span>
        {lines.at(-1)?.text === CUT ? (
          <span className="shrink-0 text-muted text-xs">Shown in part</span>
        ) : (
          <LineCounts added={total('added')} removed={total('removed')} />
        )}
      </summary>
      <Lines path={title} lines={lines} />
    </details>
  );
}

/** A git diff: side by side with word marks, and unified at phone width. Large ones unfold on request. */
export const Diff = memo(function Diff({ diff }: { diff: string }): ReactNode {
  const files = useMemo(() => parseDiff(diff), [diff]);
  const [shown, more] = useUnfolding(files, FILES_AT_ONCE, 'file');
  if (files.length === 0) return <Empty title="No difference">No file is changed.</Empty>;
  return (
    <div className="grid grid-cols-1 gap-3">
      {shown.map((file, at) => (
        <FileView key={at} file={file} />
      ))}
      {more}
    </div>
  );
});
