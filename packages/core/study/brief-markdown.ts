import { count, fenced, figure, head, oneLine, some, tail } from '../format';
import type { Attempt, Brief } from './brief';
import type { LimitSpec } from './objective';

/** Characters, about 15,000 tokens. */
const DEFAULT_LENGTH = 60_000;

/** Proposals written from the same history would otherwise all try the most obvious idea. */
const ANGLES = [
  'Try the idea that you think most likely to work.',
  'Leave the most obvious idea to another. Try removing or simplifying something.',
  'Leave the most obvious idea to another. Try a different approach, algorithm or structure.',
  'Leave the most obvious idea to another. Work on a part that no earlier attempt touched.',
  'Leave the most obvious idea to another. Adjust a constant, a threshold, an order or a wording.',
  'Leave the most obvious idea to another. Build on an attempt that was kept or came close.',
];

/** As many of the first entries as fit. */
function fitting(entries: string[], length: number): string[] {
  let used = 0;
  return entries.filter((entry) => {
    used += entry.length + 2;
    return used <= length;
  });
}

function limitInWords({ metric, min, max }: LimitSpec): string {
  const bound = (value: number | 'baseline'): string =>
    value === 'baseline' ? "the baseline's" : `${value}`;
  const bounds = [
    min !== undefined && `at least ${bound(min)}`,
    max !== undefined && `at most ${bound(max)}`,
  ];
  return `${metric} must stay ${bounds.filter(Boolean).join(' and ')}`;
}

function goal({ objective, baseline, noise, parent, ...brief }: Brief, length: number): string {
  const score = Object.entries(objective.weights)
    .map(([metric, weight]) => (weight === 1 ? metric : `${weight} × ${metric}`))
    .join(' + ');
  const metrics = Object.entries(parent.metrics).map(([name, value]) => `${name} ${figure(value)}`);
  const facts = [
    `You may edit only: ${some(brief.edit, 50)}`,
    ...objective.limits.map((limit) => `Limit: ${limitInWords(limit)}`),
    baseline !== null && `Score at the start: ${figure(baseline)}`,
    parent.score !== null && `Score now, to be beaten: ${figure(parent.score)}`,
    noise && `Noise between runs is about ${figure(noise, 2)}, so aim for a gain well above that`,
    metrics.length > 0 && `Metrics now: ${some(metrics, 20)}`,
    brief.candidates && `Candidates left after this one: at most ${brief.candidates - brief.candidate}`,
    ...brief.evaluators.map((evaluator) => `Measured by: ${evaluator}`),
    ...brief.checks.map((check) => `Must pass: ${check}`),
  ].flatMap((fact) => (fact ? [`- ${oneLine(fact, 1000)}`] : []));
  const verb = objective.goal === 'minimize' ? 'Minimize' : 'Maximize';
  return `## Goal\n\n${head([`${verb} ${score}.\n`, ...facts].join('\n'), length)}`;
}

function attemptLine({ number, hypothesis, verdict, reason, score, inParent, withheld }: Attempt): string {
  const outcome = [
    withheld ? 'withheld for review, so not in the files' : (verdict ?? 'being measured'),
    score !== null && `score ${figure(score)}`,
    inParent && 'already in the files',
  ];
  const why = withheld ? ` — Flagged: ${oneLine(withheld, 400)}` : reason ? ` — ${oneLine(reason, 240)}` : '';
  return `- #${number} (${outcome.filter(Boolean).join(', ')}): ${oneLine(hypothesis, 200)}${why}`;
}

function history(brief: Brief, length: number): string {
  const lines = fitting(brief.history.map(attemptLine).reverse(), length).reverse();
  const omitted = brief.omitted + brief.history.length - lines.length;
  const note = omitted > 0 ? ` Left out: ${count(omitted, 'earlier attempt')}.` : '';
  return `## Already tried\n\nDo not repeat these.${note}\n\n${lines.join('\n')}`;
}

function rejections({ rejections = [] }: Brief, length: number): string | null {
  const lines = rejections.map(
    ({ number, hypothesis, whole, comment }) =>
      `- #${number} (${whole ? 'rejected' : 'taken only in part'}): ${oneLine(hypothesis, 200)}${comment && ` — ${oneLine(comment, length / 2)}`}`,
  );
  if (lines.length === 0) return null;
  return `## What reviewers turned down\n\nHeed their comments.\n\n${fitting(lines, length).join('\n')}`;
}

function targetNotes({ notes = [] }: Brief, length: number): string {
  const lines = fitting(
    notes.map(({ worked, text }) => `- ${worked ? 'Worked' : 'Did not work'}: ${oneLine(text, 500)}`),
    length,
  );
  return lines.length > 0 ? `## Notes from earlier studies\n\n${lines.join('\n')}` : '';
}

function failures(brief: Brief, length: number): string {
  const fieldLength = Math.min(2000, length / 5);
  const items = brief.failures.map(({ input, expected, output, feedback, transcript }) => {
    const fields = Object.entries({
      input,
      expected,
      output,
      feedback,
      transcript: transcript === output ? null : transcript,
    })
      .filter(([, value]) => value !== undefined && value !== null)
      .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)] as const)
      .map(
        ([name, text]) =>
          `${name}: ${(name === 'output' || name === 'transcript' ? tail : head)(text, fieldLength)}`,
      );
    return fenced(fields.join('\n'));
  });
  const advice = 'Find what they share and mend that. Do not copy them in: other items decide the verdict.';
  const groups = (brief.groups ?? []).map(
    ({ title, items: size, shown }) =>
      `- ${oneLine(title, 200)} (${count(size, 'item')}${shown ? ', shown below' : ''})`,
  );
  const list = fitting(groups, length / 5).join('\n');
  return ['## Items that go wrong now', list, advice, ...fitting(items, length - list.length)]
    .filter(Boolean)
    .join('\n\n');
}

function stages({ stages = [] }: Brief, length: number): string | null {
  const lines = stages.map(
    ({ name, score, edit }) =>
      `- ${name} scores ${figure(score, 3)}${edit.length > 0 ? `: ${some(edit)}` : ''}`,
  );
  if (lines.length === 0) return null;
  return `## Stages\n\nChange one stage only. The weakest is ${stages[0]?.name}, so start there.\n\n${head(lines.join('\n'), length)}`;
}

function references({ references = [] }: Brief, length: number): string[] {
  return references.map(
    ({ name, text }) =>
      `## Reference: ${oneLine(name, 200)}\n\n${fenced(head(text, length / references.length))}`,
  );
}

function trouble({ repair, lastFailure }: Brief, length: number): string | null {
  if (repair?.conflict) {
    return [
      '## Make this change again',
      `It was written for older files, and does not merge with what has been kept since. Keep its hypothesis: ${oneLine(repair.hypothesis, 200)}`,
      'Make the same change to the files as they are now, and undo nothing in them. It was:',
      fenced(head(repair.diff, length), 'diff'),
      oneLine(repair.reason, 300),
    ].join('\n\n');
  }
  if (repair) {
    return [
      '## Repair this candidate',
      `It failed, and gets one chance to be mended. Keep its hypothesis: ${oneLine(repair.hypothesis, 200)}`,
      'The files do not hold the failed change. Make the whole change again, without the fault. It was:',
      fenced(head(repair.diff, length / 2), 'diff'),
      oneLine(repair.reason, 300),
      fenced(tail(repair.log, length / 2)),
    ].join('\n\n');
  }
  if (!lastFailure) return null;
  const { number, reason, log } = lastFailure;
  return `## Latest failure (#${number})\n\n${oneLine(reason, 300)}\n\n${fenced(tail(log, length / 2))}`;
}

/** The brief for a reader. Each part gets a share of `length` characters; headings add about 1,500 more. */
export function briefToMarkdown(brief: Brief, length = DEFAULT_LENGTH): string {
  const { sibling } = brief;
  const share = (part: number): number => Math.floor(length * part);
  const idea = brief.idea
    ? `## The idea to try\n\nA person asks for this one.\n\n${head(brief.idea, share(0.15))}`
    : '';
  const notes = targetNotes(brief, share(0.07));
  const sections = [
    `# Candidate ${brief.candidate}`,
    'State one hypothesis, make one change that tests it, and stop. Belay commits the change, runs the ' +
      'measurements and decides whether to keep it. That holds whatever the program says: do not commit, ' +
      'revert, log results or loop.',
    goal(brief, share(0.15)),
    brief.program.trim() && `## Program\n\n${head(brief.program.trim(), share(0.35) - idea.length)}`,
    idea,
    notes,
    brief.history.length > 0 && history(brief, share(0.18) - notes.length),
    rejections(brief, share(0.06)),
    stages(brief, share(0.03)),
    brief.failures.length > 0 && failures(brief, share(0.2)),
    trouble(brief, share(0.12)),
    sibling &&
      !brief.repair &&
      !idea &&
      `## Your angle\n\nThis is proposal ${sibling.index + 1} of ${sibling.of} being written at once. ` +
        ANGLES[sibling.index % ANGLES.length],
  ];
  const told = sections.filter(Boolean).join('\n\n');
  // References get the room that the rest has left.
  return `${[told, ...references(brief, Math.max(share(0.05), length - told.length))].join('\n\n')}\n`;
}
