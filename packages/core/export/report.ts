// A study as Markdown for a pull request.
import { count, figure, oneLine } from '../format';
import type { StudyResult } from '../views/study';
import { effectInWords } from './commits';

const CHART_POINTS = 30;
const MOST_LEFT_OUT = 30;

type Row = StudyResult['candidates'][number];
export type Provenance = { commit: string | null; carried: string | undefined; start: number | null };

/**
 * Text that is not ours, as a code span. Escaping is not enough on a forge, which would still turn
 * `@name`, `#12` and bare addresses into mentions and links.
 */
function quoted(text: string, inTable = false): string {
  const line = oneLine(text, 400) || '-';
  const fence = '`'.repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  // Renderers disagree on a backslash before an escaped bar, so a look-alike stands for the bar.
  return `${fence} ${inTable ? line.replaceAll('|', '¦') : line} ${fence}`;
}

function table(headers: string[], rows: string[][]): string {
  return [headers, headers.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function outcome({ final, baseline, metric }: StudyResult): string {
  if (!final || baseline.score === null) return '**This patch has not been confirmed.**';
  const [low, high] = final.interval.map((end) => figure(end, 3));
  return `**${final.confirmed ? 'Confirmed gain' : 'No confirmed gain'}.** ${quoted(metric)} went from ${figure(baseline.score)} to ${figure(final.score)}: a gain of ${figure(final.gain, 3)} (95% interval ${low} to ${high}; ${final.basis}).`;
}

/** Mermaid, which forges draw: they show neither inline SVG nor images given as data. */
function chart({ goal }: StudyResult, start: number | null, patch: Row[]): string | null {
  const scored = patch.flatMap(({ number, score, selection }) =>
    score === null || selection ? [] : { label: number, score },
  );
  if (start === null || scored.length === 0) return null;
  const stride = Math.ceil(scored.length / CHART_POINTS);
  const points = [
    { label: 'baseline', score: start },
    ...scored.filter((_, at) => (scored.length - 1 - at) % stride === 0),
  ];
  // Mermaid reads no exponents.
  const plain = new Intl.NumberFormat('en-US', { useGrouping: false, maximumSignificantDigits: 6 });
  return [
    '```mermaid',
    'xychart-beta',
    `  title "Scores during the climb (${goal === 'maximize' ? 'higher' : 'lower'} is better)"`,
    `  x-axis "Candidate" [${points.map(({ label }) => `"${label}"`).join(', ')}]`,
    '  y-axis "Score"',
    `  line [${points.map(({ score }) => plain.format(score)).join(', ')}]`,
    '```',
  ].join('\n');
}

function whyLeftOut({ decision, flags, pricing, reason }: Row): string {
  if (decision === 'reject') return 'Rejected in review.';
  return quoted(flags.map(({ message }) => message).join(' ') || (pricing?.reason ?? reason ?? ''), true);
}

export function writeReport(study: StudyResult, { commit, carried, start }: Provenance): string {
  const { candidates, spent, notes } = study;
  const patch = candidates.filter(({ inPatch }) => inPatch);
  const left = candidates.filter(
    ({ inPatch, verdict, flags }) => !inPatch && (verdict === 'keep' || flags.length > 0),
  );
  const named = ({ number, hypothesis }: Row): string[] => [String(number), quoted(hypothesis, true)];
  const tally = (['keep', 'discard', 'crash'] as const).map(
    (verdict) => `${candidates.filter((row) => row.verdict === verdict).length} ${verdict}`,
  );
  const sections = [
    `# ${quoted(study.name)}`,
    outcome(study),
    carried &&
      `The patch also holds the changes of ${carried}. They are part of the baseline, so not of this gain.`,
    chart(study, start, patch),
    '## Changes',
    patch.length === 0
      ? 'This study adds no change.'
      : table(
          ['Candidate', 'Hypothesis', 'Gain', 'Lines', 'Review'],
          patch.map((row) => [
            ...named(row),
            ...(row.selection
              ? ['not measured alone', '–', 'taken in part or edited']
              : [effectInWords(row), `+${row.added} −${row.removed}`, row.decision ? 'approved' : 'none']),
          ]),
        ),
    left.length > 0 && `## Left out (${left.length})`,
    left.length > 0 &&
      table(
        ['Candidate', 'Hypothesis', 'Why'],
        left.slice(0, MOST_LEFT_OUT).map((row) => [...named(row), whyLeftOut(row)]),
      ),
    '## Method',
    [
      `Belay study \`${study.id}\`${commit ? `, on commit ${commit}` : ''}.`,
      `${count(spent.proposals, 'proposal')} (${tally.join(', ')}), ${count(spent.evaluations, 'evaluation')} and $${spent.usd.toFixed(2)}.`,
      'The gain comes from fresh measurements of the whole patch. The chart shows the scores by which the climb chose, which run high.',
      ...notes.filter(({ kind }) => kind === 'fork').map(({ message }) => quoted(message)),
    ]
      .map((line) => `- ${line}`)
      .join('\n'),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
