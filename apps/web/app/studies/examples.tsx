import { useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import type { StudySpec } from '#core/study/study';
import type { ErrandOutput } from '#core/views/errand';
import { api, read, useAction } from '../../ui/api';
import { Button } from '../../ui/button';
import { CARD, Sentence } from '../../ui/page';
import { Failed, Loaded } from '../../ui/states';

function Example({ name, title, about, study }: ErrandOutput<'examples'>[number]): ReactNode {
  const router = useRouter();
  const [what = '', needs = ''] = about.split(/ (?=Needs )/);
  const cap = (study as StudySpec).stop?.usd;
  const start = useAction(async () => {
    const opened = await read(api.examples[':name'].$post({ param: { name } }));
    const { id } = await read(api.studies.$post({ query: {}, json: opened.study as StudySpec }));
    router.push(`/studies/${id}`);
  });
  return (
    <li className={`${CARD} flex flex-col gap-1 p-4`}>
      <h3 className="font-semibold">{title}</h3>
      <p className="mb-2 flex-1 text-muted">
        <Sentence>{what}</Sentence>
      </p>
      <Failed error={start.error} />
      <div className="flex items-center justify-between gap-4">
        <p className="text-muted text-xs">
          {needs}
          {cap !== undefined && ` Spends up to $${cap}.`}
        </p>
        <Button
          icon={Play}
          aria-label={`Start: ${title}`}
          busy={start.isPending || start.isSuccess}
          onClick={() => start.mutate()}
        >
          Start
        </Button>
      </div>
    </li>
  );
}

export function Examples(): ReactNode {
  const examples = useQuery({
    queryKey: ['examples'],
    queryFn: () => read(api.examples.$get()),
    staleTime: Infinity,
  });
  return (
    <section className="mt-4 grid gap-2">
      <h2 className="font-semibold">Examples</h2>
      <Loaded query={examples}>
        {(list) => (
          <ul className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
            {list.map((example) => (
              <Example key={example.name} {...example} />
            ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}
