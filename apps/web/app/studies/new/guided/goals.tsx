import type { ReactNode } from 'react';
import { SAMPLE_GOALS } from '#core/guide/samples';
import { Panel } from '../../../../ui/page';

/** Without a model the guide goes by keywords, so a person is shown what it understands. */
export function Goals({ onPick }: { onPick(goal: string): void }): ReactNode {
  return (
    <Panel title="Goals that it knows" about="Pick one, or use your own words.">
      <ul className="p-1">
        {SAMPLE_GOALS.map(({ template, goal, needs }) => (
          <li key={template}>
            <button
              type="button"
              className="w-full rounded-md px-3 py-1.5 text-left hover:bg-sunken"
              onClick={() => onPick(goal)}
            >
              <span className="block font-medium">{goal}</span>
              <span className="block text-muted text-xs">Needs {needs}</span>
            </button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
