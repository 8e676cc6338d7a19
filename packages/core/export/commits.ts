// A patch as commits, each with its hypothesis and effect.
import { figure, oneLine } from '../format';
import type { CandidateRow } from '../views/candidate';

export const AUTHOR = 'Belay <belay@localhost>';
const SUBJECT_LENGTH = 72;

export type Message = { subject: string; body: string };

export function effectInWords({ pricing }: Pick<CandidateRow, 'pricing'>): string {
  if (!pricing || pricing.effect === null) return 'not measured alone';
  const [low, high] = pricing.interval?.map((end) => figure(end, 3)) ?? [];
  return figure(pricing.effect, 3) + (low === high ? '' : ` (95% interval ${low} to ${high})`);
}

/** Each line of the body starts with a word of ours, so that `git am` takes none for a header or a diff. */
export function commitMessage(
  row: Pick<CandidateRow, 'number' | 'hypothesis' | 'reason' | 'pricing'>,
  study: { id: string; metric: string },
  revised: boolean,
): Message {
  const lines = [
    `Hypothesis: ${row.hypothesis}`,
    ...(revised
      ? ['Review: a person took this change in part or edited it, and it was not measured alone.']
      : [
          `Gain in ${study.metric}: ${effectInWords(row)}`,
          row.reason && `Verdict: ${row.reason}`,
          row.pricing && `Audit: ${row.pricing.reason}`,
        ]),
    `Belay-Candidate: ${study.id}/${row.number}`,
  ];
  return {
    subject: oneLine(row.hypothesis, SUBJECT_LENGTH) || `Apply candidate ${row.number}`,
    body: lines.flatMap((line) => (line ? oneLine(line, 2000) : [])).join('\n\n'),
  };
}

function encodedHeader(text: string): string {
  return /[^ -~]|=\?/.test(text) ? `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=` : text;
}

/** An mbox for `git am`. That drops carriage returns from plain mail, so a patch with any goes in base64. */
export function writeSeries(commits: (Message & { patch: Uint8Array })[], date: Date): Buffer {
  const mails = commits.map(({ subject, body, patch }, at) => {
    const content = Buffer.concat([Buffer.from(`${body}\n---\n\n`), patch]);
    const encodes = content.includes('\r');
    const headers = [
      `From ${'0'.repeat(40)} Mon Sep 17 00:00:00 2001`,
      `From: ${AUTHOR}`,
      `Date: ${date.toUTCString()}`,
      `Subject: [PATCH ${at + 1}/${commits.length}] ${encodedHeader(subject)}`,
      'MIME-Version: 1.0',
      'Content-Type: text/plain; charset=UTF-8',
      `Content-Transfer-Encoding: ${encodes ? 'base64' : '8bit'}`,
    ];
    const sent = encodes ? Buffer.from(content.toString('base64').replace(/.{1,76}/g, '$&\n')) : content;
    return Buffer.concat([Buffer.from(`${headers.join('\n')}\n\n`), sent, Buffer.from('\n')]);
  });
  return Buffer.concat(mails);
}
