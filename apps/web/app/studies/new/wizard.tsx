import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { StudySpec } from '#core/study/study';
import { api, read, useAction } from '../../../ui/api';
import { Button } from '../../../ui/button';
import { FormDialog } from '../../../ui/dialog';
import { Problems } from '../../../ui/form/fields';
import { recordOf, rootSlot } from '../../../ui/form/slot';
import { CARD, Page } from '../../../ui/page';
import { SelectLink, select, useSelected } from '../../../ui/selection';
import { Failed } from '../../../ui/states';
import { KnownModels } from '../../settings/models';
import { BLANK, useDraft } from './draft';
import { Part } from './part';
import { Preflight, release } from './preflight';
import { problemsIn } from './problems';
import { Spoil } from './spoil';
import { STEPS, stepOf } from './steps';
import { Yaml } from './yaml';

const PREFLIGHT = { id: 'preflight', label: 'Preflight' };
const ALL = [...STEPS, PREFLIGHT];

function Stepper({ at, done }: { at: number; done: boolean[] }): ReactNode {
  return (
    <nav aria-label="Steps" className="flex gap-1 overflow-x-auto border-b p-2">
      {ALL.map(({ id, label }, index) => (
        <SelectLink
          key={id}
          to={{ step: id }}
          aria-current={index === at ? 'step' : undefined}
          className="group flex h-8 shrink-0 items-center gap-2 rounded-md px-1.5 sm:px-2.5 font-medium text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink"
        >
          <span className="grid size-5 place-items-center rounded-full border border-edge text-xs group-aria-[current]:border-accent group-aria-[current]:bg-accent group-aria-[current]:text-on-accent">
            {done[index] && index !== at ? (
              <Check aria-label="Done" className="size-3 text-accent" />
            ) : (
              index + 1
            )}
          </span>
          <span className={index === at ? '' : 'max-sm:sr-only'}>{label}</span>
        </SelectLink>
      ))}
    </nav>
  );
}

export function Wizard(): ReactNode {
  const [{ study, held }, change] = useDraft();
  const selected = useSelected('step') ?? (held && PREFLIGHT.id);
  const at = Math.max(
    0,
    ALL.findIndex(({ id }) => id === selected),
  );
  const step = STEPS[at];
  /** Problems are pointed out only once a person has tried to go on. */
  const [tried, setTried] = useState<number>();
  const [clearing, setClearing] = useState(false);
  const problems = problemsIn(study);
  const blocking = problems.filter(({ path }) => !step || stepOf(path, study) === step);
  const shown = tried === at || !step ? blocking : [];

  function edit(next: unknown): void {
    // The held study is already gone if it was deleted from the list.
    if (held) release(held).catch(() => {});
    change({ study: next, held: undefined });
  }
  const hold = useAction(async () => {
    edit(study);
    const { id } = await read(api.studies.$post({ query: { hold: 'true' }, json: StudySpec.parse(study) }));
    change({ held: id });
  });
  /** The study that is being made for preflight must stay the one in view. */
  const editIfFree = (next: unknown): unknown => hold.isPending || edit(next);
  const last = at >= STEPS.length - 1;
  function go(to: number): void {
    select({ step: ALL[to]?.id ?? PREFLIGHT.id });
    scrollTo(0, 0);
  }
  function next(): void {
    setTried(at);
    if (blocking.length > 0) {
      requestAnimationFrame(() => document.querySelector<HTMLElement>('[aria-invalid=true]')?.focus());
      return;
    }
    go(at + 1);
    if (last && problems.length === 0) hold.mutate();
  }

  return (
    <Page
      title="New study"
      about="The draft stays in this browser until you start it."
      actions={
        <Button tone="quiet" onClick={() => setClearing(true)}>
          Start over
        </Button>
      }
    >
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,5fr)_minmax(0,3fr)]">
        <div className={CARD}>
          <Stepper
            at={at}
            done={STEPS.map(
              (each) =>
                each.keys.some((key) => key in recordOf(study)) &&
                problems.every(({ path }) => stepOf(path, study) !== each),
            )}
          />
          {step ? (
            <KnownModels>
              <step.Fields study={rootSlot(StudySpec, study, editIfFree, shown)} />
            </KnownModels>
          ) : (
            <Part
              title="Preflight"
              about="Runs the baseline and its checks, and measures its noise. Nothing is spent on proposals."
            >
              {held && <Preflight id={held} />}
            </Part>
          )}
          {step === STEPS.at(-1) && problems.length === 0 && (
            <Spoil
              study={StudySpec.parse(study)}
              onProtect={(target) => edit({ ...recordOf(study), target })}
            />
          )}
          <div className="grid grid-cols-1 gap-3 px-4 py-3 sm:px-5">
            <Problems problems={shown} />
            {!step && <Failed error={hold.error} />}
            <div className="flex gap-2">
              {at > 0 && <Button onClick={() => go(at - 1)}>{step ? 'Back' : 'Back to edit'}</Button>}
              <Button
                tone={held && !step ? 'plain' : 'primary'}
                className="ml-auto"
                busy={hold.isPending}
                onClick={next}
              >
                {held && !step ? 'Run it again' : last ? 'Run preflight' : 'Continue'}
              </Button>
            </div>
          </div>
        </div>
        <div className="top-16 lg:sticky">
          <Yaml study={study} onChange={editIfFree} />
        </div>
      </div>
      {clearing && (
        <FormDialog
          title="Start over?"
          about="The draft is cleared."
          submit="Clear the draft"
          danger
          action={async () => {
            edit(BLANK.study);
            go(0);
          }}
          onClose={() => setClearing(false)}
        />
      )}
    </Page>
  );
}
