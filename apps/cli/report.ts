// A study in words, for a terminal.
import { stripVTControlCharacters } from 'node:util';
import { count, figure } from '#core/format';
import type { CandidateRow } from '#core/views/candidate';
import { looksInWords } from '#core/views/items';
import { isWithheld } from '#core/views/review';
import type { StudyResult } from '#core/views/study';

/** The options of a command that can print its result as JSON. */
export type Output = { json?: boolean };

/** Text from models and repositories must not drive the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, ' ');
}

/** Bytes go to a pipe as they are, but may not drive a terminal. */
export function printFile(content: string | Buffer): void {
  process.stdout.write(process.stdout.isTTY ? plain(content.toString()) : content);
}

export function flagLines({ flags }: Pick<CandidateRow, 'flags'>): string[] {
  return flags.map(({ kind, message }) => `Flag ${kind}: ${message}`);
}

export function candidateLine(row: CandidateRow): string {
  const { number, verdict, score, hypothesis, reason } = row;
  const details = isWithheld(row) ? [row.pricing?.reason, ...flagLines(row)] : [reason];
  const columns = [
    `#${number}`.padStart(5),
    (verdict ?? 'pending').padEnd(7),
    (score === null ? '–' : figure(score)).padStart(9),
  ];
  return plain([`${columns.join('  ')}  ${hypothesis}`, ...details].join(`\n${' '.repeat(27)}`)).trimEnd();
}

/** The flagged keeps that the patch lacks, and the approved changes that could not join it. */
export function withheldLines({ id, candidates }: StudyResult): string[] {
  const withheld = candidates.filter(isWithheld);
  const unmet = candidates.filter(({ decision, inPatch }) => decision === 'approve' && !inPatch);
  return [
    ...(withheld.length > 0
      ? ['', `Withheld from the patch; read each with \`belay review ${id} NUMBER\`:`]
      : []),
    ...withheld.map(candidateLine),
    ...(unmet.length > 0 ? ['', 'Approved, but not in the patch:'] : []),
    ...unmet.map((row) => candidateLine({ ...row, reason: row.pricing?.reason ?? null })),
  ];
}

/** The climb's score and reason describe a whole change on its own parent, so a reviewer's pick shows neither. */
function patchLine(row: CandidateRow): string {
  const { selection, verdict, pricing } = row;
  if (!selection && verdict === 'keep') return candidateLine(row);
  const part =
    selection && (selection.hunks ? `Only hunk ${selection.hunks.join(', ')}.` : 'Edited by hand.');
  return candidateLine({ ...row, score: null, reason: part ?? pricing?.reason ?? null });
}

function outcome({ id, final, preview, baseline, metric }: StudyResult): string {
  if (preview)
    return `Preview: ${metric} ${figure(preview.baseline)} → ${figure(preview.score)} on ${preview.basis}. Confirm it on the test split with: belay finalise ${id}`;
  if (!final || baseline.score === null) return 'The patch has not been measured.';
  const [low, high] = final.interval.map((end) => figure(end));
  const gain = final.confirmed ? 'Confirmed gain' : 'No confirmed gain';
  return `${gain}: ${metric} ${figure(baseline.score)} → ${figure(final.score)}, a gain of ${figure(final.gain)} (95% interval ${low} to ${high}; ${final.basis}).`;
}

function splitLines({ splits, final }: StudyResult): string[] {
  if (!final || !splits?.sizes.test) return [];
  const lines = splits.scores.map(
    ({ split, items, baseline, score }) =>
      `  ${split.padEnd(10)}  ${figure(baseline)} → ${figure(score)} on ${count(items, 'item')}`,
  );
  return [...lines, looksInWords(splits.looks)];
}

export function resultText(result: StudyResult): string {
  const { id, name, status, halt, stopReason, spent, notes, candidates } = result;
  if (result.imported) return plain([`${name} (${id})`, ...notes.map((note) => note.message)].join('\n'));
  const patch = candidates.filter((candidate) => candidate.inPatch);
  const lines = [
    `${name} (${id}): ${status}${stopReason ? `, stopped on ${stopReason}` : ''}`,
    halt?.message ?? outcome(result),
    ...splitLines(result),
    `Spent ${count(spent.proposals, 'proposal')}, ${count(spent.evaluations, 'evaluation')} and $${spent.usd.toFixed(2)}${spent.unpriced ? `, besides ${count(spent.unpriced, 'call')} of unknown price` : ''}.`,
    ...result.awaited.map((number) => `Waiting for a proposal for #${number}: belay next ${id}`),
    ...notes.map((note) => `Note: ${note.message}`),
    ...(patch.length > 0
      ? ['', 'In the patch:', ...patch.map(patchLine), '', `Export it with: belay export ${id} > belay.patch`]
      : []),
    ...withheldLines(result),
  ];
  return plain(lines.join('\n'));
}
