import { type ReactNode, useState } from 'react';
import { messageOf } from '#core/errors';
import { readStudyDraft, studyToYaml } from '#core/study/file';
import type { StudyFile } from '#core/study/study';
import { Panel } from '../../../ui/page';
import { problemsIn } from './problems';

/** `study` is the draft that the text stands for; while the text cannot be read, the last one that it did. */
type Typed = { text: string; study: unknown; problem?: string };

function readTyped(text: string, lastRead: unknown): Typed {
  try {
    const { value, refuse } = readStudyDraft(text);
    // Through JSON, as it will be stored; this also refuses an alias that contains itself.
    const study = JSON.parse(JSON.stringify(value));
    const problems = problemsIn(study);
    return { text, study, problem: problems.length > 0 ? refuse(problems).message : undefined };
  } catch (error) {
    return {
      text,
      study: lastRead,
      problem: `${messageOf(error)}\nThe form keeps the last text that could be read.`,
    };
  }
}

/** The draft as a study file. What is typed here stays as typed until the form changes the draft. */
export function Yaml({ study, onChange }: { study: unknown; onChange(study: unknown): void }): ReactNode {
  const [typed, setTyped] = useState<Typed>();
  const { text, problem } =
    typed && typed.study === study ? typed : { text: studyToYaml(study as StudyFile), problem: undefined };
  return (
    <Panel title="Study file" about="Edit either side, or paste a file.">
      <textarea
        aria-label="Study file"
        aria-invalid={problem !== undefined}
        spellCheck={false}
        wrap="off"
        value={text}
        onChange={({ target }) => {
          const next = readTyped(target.value, study);
          setTyped(next);
          if (next.study !== study) onChange(next.study);
        }}
        className="field-sizing-content block max-h-[65dvh] min-h-80 w-full resize-none px-4 py-3 font-mono text-xs/5 -outline-offset-2"
      />
      {problem && (
        <p
          role="alert"
          className="wrap-anywhere max-h-40 overflow-y-auto whitespace-pre-wrap border-t bg-bad-soft px-4 py-2 text-bad text-xs/5"
        >
          {problem}
        </p>
      )}
    </Panel>
  );
}
