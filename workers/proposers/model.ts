import { Refusal } from '#core/errors';
import { count, head, some } from '#core/format';
import type { Message, Said } from '#core/models/completion';
import { applyEdit } from '#core/models/edit';
import { ContextOverflow, RequestRefused } from '#core/models/failure';
import { editFormat, LOOKUP_FORMAT, type Lookup, type Reading, readReply } from '#core/models/protocol';
import { briefToMarkdown } from '#core/study/brief-markdown';
import type { ProposerSpec } from '#core/study/proposer';
import type { Change } from '#core/tree/change';
import { editableBy } from '#core/tree/editable';
import { type Files, openFiles } from './model-files';
import type { Assignment, Proposal, Proposer } from './types';

const DEFAULT_CONTEXT_TOKENS = 32_000;
/** On the low side for code, so that the budget holds. */
const CHARACTERS_PER_TOKEN = 3;
/** Below this many characters a request has no room for a file. */
const LEAST_LENGTH = 2500;
const MOST_LOOKUP_TURNS = 8;
const MOST_LOOKUPS_A_TURN = 6;

export type ModelProposerOptions = {
  spec: Pick<Extract<ProposerSpec, { kind: 'model' }>, 'context'>;
  /** Turns count from 0. One that overflowed the context is asked again, shorter, under the same number. */
  chat(turn: number, messages: Message[]): Promise<Said>;
};

/** What the model said, and what it was told in return. */
type Exchange = { said: string; told: string };

function lengthOf(messages: Message[]): number {
  return messages.reduce((sum, { content }) => sum + content.length, 0);
}

/** The first message takes up to three quarters of `length`, and leaves the rest to later turns. */
async function opening({ brief }: Assignment, files: Files, length: number): Promise<Message> {
  const format = editFormat([...files.editable][0]);
  const room = length * 0.75 - format.length - LOOKUP_FORMAT.length;
  const told = briefToMarkdown(brief, room * 0.6);
  const overview = await files.overview(told, Math.max(room * 0.3, room - told.length));
  const formats = overview.complete ? [format] : [format, LOOKUP_FORMAT];
  return {
    role: 'user',
    content: [`${told}\n## Files`, overview.text, '## Your reply', ...formats].join('\n\n'),
  };
}

/** The latest exchanges that fit in `length`. The last is always there, cut if need be. */
function recent(exchanges: Exchange[], length: number): Message[] {
  const messages: Message[] = [];
  for (const { said, told } of exchanges.toReversed()) {
    if (messages.length > 0 && lengthOf(messages) + said.length + told.length > length) break;
    const answer = head(told, Math.max(length * 0.8, length - said.length));
    messages.unshift(
      { role: 'assistant', content: head(said, length - answer.length) },
      { role: 'user', content: answer },
    );
  }
  return messages;
}

async function answerLookups(
  files: Files,
  lookups: Lookup[],
  turnsLeft: number,
  length: number,
): Promise<string> {
  const asked = lookups.slice(0, MOST_LOOKUPS_A_TURN);
  const answers = await Promise.all(
    asked.map(
      async (each) => `${each.verb}: ${each.subject}\n${await files.lookUp(each, length / asked.length)}`,
    ),
  );
  const next =
    turnsLeft > 0
      ? `Give your edits, or look again (${count(turnsLeft, 'turn')} left).`
      : 'Give your edits now.';
  return [...answers, next].join('\n\n');
}

/** All of a reply's edits, or a Refusal that names those which do not apply. */
async function changeOf(
  { brief, workspace, parent }: Assignment,
  files: Files,
  reading: Reading,
): Promise<Change> {
  const mayEdit = editableBy(brief.edit);
  const texts = new Map<string, string | null>();
  const problems = new Set(reading.problems);
  for (const edit of reading.edits) {
    const { path } = edit;
    try {
      if (!mayEdit(path)) throw new Refusal('it is outside the editable paths');
      const old = texts.has(path) ? (texts.get(path) ?? null) : await files.text(path);
      if (old === null && files.all.has(path) && !texts.has(path)) throw new Refusal('it is not a text file');
      if (edit.kind === 'write' && texts.get(path)) throw new Refusal('it is given more than once');
      if (edit.kind === 'write' && old && !files.shown(path)) {
        throw new Refusal('it was not read whole, so it can only be changed with SEARCH blocks');
      }
      texts.set(path, applyEdit(old, edit));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.add(`${head(path, 200)}: ${error.message}`);
    }
  }
  if (problems.size > 0) throw new Refusal([...problems].slice(0, 5).join('; '));
  const bytes = [...texts].map(([path, text]) => [path, text === null ? null : Buffer.from(text)] as const);
  const change = await workspace.write(parent, new Map(bytes));
  if (change.length === 0) throw new Refusal('it leaves every file as it was');
  return change;
}

function repairRequest({ message }: Refusal, { brief }: Assignment, files: Files): string {
  return [
    `Your edit was not applied: ${message}.`,
    `No file has changed. Give all of your edits again, mended. You may edit only: ${some(brief.edit)}.`,
    editFormat([...files.editable][0]),
  ].join('\n\n');
}

/** A proposer that asks a chat model, in plain text that needs no tool calls or structured output. */
export function modelProposer({ spec, chat }: ModelProposerOptions): Proposer {
  return async (assignment) => {
    const files = await openFiles(assignment);
    const exchanges: Exchange[] = [];
    let length = (spec.context ?? DEFAULT_CONTEXT_TOKENS) * CHARACTERS_PER_TOKEN;
    let first = await opening(assignment, files, length);
    let hypothesis = assignment.brief.repair?.hypothesis ?? '';
    let said = '';
    let lookupTurns = 0;
    let repaired = false;

    const record = (): { hypothesis: string; prompt: string; reply: string } => ({
      hypothesis: hypothesis || 'No hypothesis was given',
      prompt: [first.content, ...exchanges.map(({ told }) => told)].join('\n\n---\n\n'),
      reply: [...exchanges.map((exchange) => exchange.said), said].filter(Boolean).join('\n\n---\n\n'),
    });
    const unusable = (reason: string, verdict: 'discard' | 'crash' = 'discard'): Proposal => ({
      ...record(),
      outcome: 'unusable',
      verdict,
      reason,
    });

    for (;;) {
      const room = Math.max(length * 0.2, length - first.content.length);
      const messages = [first, ...recent(exchanges, room)];
      said = '';
      try {
        const reply = await chat(exchanges.length, messages);
        said = reply.text;
        const reading = readReply(said, files.all, files.editable);
        const edited = reading.edits.length > 0 || reading.problems.length > 0;
        // A repair's first line is more often an apology than a new hypothesis.
        if (!hypothesis && (edited || reading.lookups.length === 0)) hypothesis = reading.hypothesis;
        if (reply.truncated) {
          const where = said ? 'before its end' : 'while the model was still reasoning';
          return unusable(
            `the reply was cut off ${where}; if this repeats, raise \`maxTokens\` or the server's context`,
          );
        }
        if (edited) {
          const change = await changeOf(assignment, files, reading);
          return { ...record(), outcome: 'change', change };
        }
        if (reading.lookups.length === 0)
          return unusable(said.trim() ? 'the reply holds no edit' : 'the reply is empty');
        if (++lookupTurns > MOST_LOOKUP_TURNS) {
          return unusable(`the model made no edit after ${MOST_LOOKUP_TURNS} turns of reading`);
        }
        const told = await answerLookups(files, reading.lookups, MOST_LOOKUP_TURNS - lookupTurns, room * 0.6);
        exchanges.push({ said, told });
      } catch (error) {
        if (error instanceof ContextOverflow && length > LEAST_LENGTH) {
          length = Math.max(LEAST_LENGTH, Math.min(length * 0.6, lengthOf(messages)));
          first = await opening(assignment, files, length);
        } else if (error instanceof RequestRefused)
          return unusable(error.message.replace(/^The(.*)\.$/, 'the$1'), 'crash');
        else if (!(error instanceof Refusal)) throw error;
        else if (repaired) return unusable(`the edit did not apply, even after a repair: ${error.message}`);
        else {
          repaired = true;
          exchanges.push({ said, told: repairRequest(error, assignment, files) });
        }
      }
    }
  };
}
