// A command scorer runs in a sandbox of its own, on the baseline's code: no candidate can rewrite it.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { some, tail } from '#core/format';
import { readMetrics } from '#core/formats/metrics';
import { gradeOf } from '#core/scorers/grades';
import type { CommandScorerSpec } from '#core/study/scorer';
import { type Answer, Crash, TRANSCRIPT_LENGTH } from '#core/tasks/answer';
import { jsonLines, Replies, ScorerLine } from '#core/tasks/protocol';
import { metricsOf, type Named, type Stage } from '#core/tasks/stages';
import type { Grade } from '#core/views/items';
import { withFiles } from './files';
import { answerOf, type Job, mayReuse, type Row, runCommand, upstreamOf } from './job';
import { basisOf } from './memory';
import type { Scene } from './single';

type Scorer = Named<CommandScorerSpec>;

function lineFor({ id, item: { input, expected, metadata } }: Row, { output }: Answer): object {
  return { id, input, expected, metadata, output };
}

function gradesIn(scorer: Scorer, { score, metrics = {}, feedback }: ScorerLine, log: string): Grade[] {
  return metricsOf(scorer).map((metric) => {
    const value = metrics[metric] ?? (scorer.metrics ? undefined : (score ?? metrics.score));
    if (value === undefined || !Number.isFinite(value)) {
      const others = scorer.metrics
        ? []
        : Object.keys(metrics).filter((name) => name !== metric && name !== 'score');
      const hint = others.length > 0 ? ` (to use ${some(others)}, list them in its \`metrics\`)` : '';
      throw new Crash(
        `the scorer ${scorer.name} gave no finite \`${scorer.metrics ? metric : 'score'}\`${hint}`,
        log,
      );
    }
    return gradeOf(metric, { value, feedback: feedback ?? undefined });
  });
}

/** Runs a stage's command scorers on what one item's task left behind. */
export async function inspect(
  job: Job,
  stage: Stage,
  row: Row,
  answer: Answer,
  scene: Scene,
): Promise<Grade[]> {
  const grades: Grade[] = [];
  const restore = [...upstreamOf(row, stage).map(([, earlier]) => earlier), answer].flatMap(
    ({ files = [] }) => files,
  );
  for (const [index, scorer] of stage.scorers.entries()) {
    if (scorer.kind !== 'command') continue;
    const command = await withFiles(job.tools.blobs, join(scene.folder, `scorer-${index}`), {
      run: scorer.run,
      restore,
      outputs: [],
    });
    // A path that cannot be guessed, or the task could leave a link to it in place of its own work.
    const expected = `/belay/${randomUUID()}/expected.json`;
    const { failure, stdout, output } = await runCommand(
      job,
      job.baseline,
      { ...scorer, run: command.run },
      {
        stdin: jsonLines([lineFor(row, answer)]),
        env: { ...scene.env, BELAY_EXPECTED: expected },
        files: { [expected]: JSON.stringify(row.item.expected ?? null) },
        mounts: [...scene.mounts, ...command.mounts],
      },
    );
    if (failure) throw new Crash(`the scorer ${scorer.name} ${failure}`, output);
    const replies = new Replies([row.id], ScorerLine);
    replies.push(`${stdout}\n`);
    const printed = {
      metrics: readMetrics(output, metricsOf(scorer)),
      feedback: tail(output, TRANSCRIPT_LENGTH),
    };
    grades.push(...gradesIn(scorer, replies.byId.get(row.id) ?? printed, output));
  }
  return grades;
}

/** Gives one process all the rows that this scorer has not seen. */
export async function scoreTogether(job: Job, stage: Stage, scorer: Scorer, rows: Row[]): Promise<void> {
  const lineOf = (row: Row): object => lineFor(row, answerOf(row, stage.name));
  const basis = (row: Row): string => basisOf(scorer, lineOf(row));
  const known = await Promise.all(
    rows.map((row) => job.memory.recall<Grade[]>(basis(row), mayReuse(job, stage))),
  );
  for (const [index, row] of rows.entries()) row.grades.push(...(known[index]?.value ?? []));
  const open = rows.filter((_, index) => !known[index]);
  if (open.length === 0) return;

  const { failure, stdout, output } = await runCommand(job, job.baseline, scorer, {
    stdin: jsonLines(open.map(lineOf)),
  });
  const replies = new Replies(
    open.map(({ id }) => id),
    ScorerLine,
  );
  replies.push(`${stdout}\n`);
  const reason = failure ?? replies.problem()?.reason;
  if (reason) throw new Crash(`the scorer ${scorer.name} ${reason}`, output);
  await Promise.all(
    open.map(async (row) => {
      const grades = gradesIn(scorer, replies.byId.get(row.id) as ScorerLine, output);
      row.grades.push(...grades);
      await job.memory.keep(basis(row), grades);
    }),
  );
}
