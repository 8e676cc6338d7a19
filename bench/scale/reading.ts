// All that can be read of a seeded instance: its pages, and the GET routes that its OpenAPI document lists.
import { ExportFormat } from '#core/views/study';
import type { Seeded } from './seed';

/** Each with a text that only its data can bring, where it has data. */
export function pagesOf(
  { id, size, kept }: Seeded,
  promotion: string,
): [name: string, path: string, text: string][] {
  const study = `/studies/${id}`;
  const rule = (topic?: number): string => `Route topic${topic} to`;
  return [
    ['Studies', '/', 'Earlier study 2'],
    ['Study', study, 'Reword the rule'],
    ['Study: kept changes', `${study}?tab=changes`, `Add a rule for topic${kept.at(-1)}`],
    ['Study: failures', `${study}?tab=failures`, 'It is about topic'],
    ['Study: never right', `${study}?tab=never`, 'It is about topic'],
    ['Candidate', `${study}?candidate=${size.candidates - 1}&view=change`, rule(size.gains)],
    ['Candidate: items', `${study}?candidate=${size.candidates - 1}&view=items`, 'It is about topic'],
    ['Review: a change', `${study}/review?change=${kept.at(-1)}`, rule(kept.at(-1))],
    ['Review: the patch', `${study}/review?change=patch`, rule(kept[0])],
    ['Datasets', '/datasets', 'tickets'],
    ['Dataset', '/datasets/tickets', 'It is about topic'],
    ['Promotions', '/promotions', 'Ticket routing'],
    ['Promotion', `/promotions/${promotion}`, 'Ticket routing'],
    ['New study', '/studies/new', 'New study'],
    ['Targets', '/targets', 'routing'],
    ['Settings', '/settings', 'Viewer'],
  ];
}

/** The queries that a route needs, or that make it do different work. */
const QUERIES: Record<string, string[]> = {
  '/studies/{id}/updates': ['', '?since=2000000000'],
  '/studies/{id}/export': ExportFormat.options.map((format) => `?format=${format}`),
  '/studies/{id}/candidates/{number}/diff': ['?from=0'],
  '/proposals/{id}/{number}/file': ['?path=classify.js'],
  '/proposals/{id}/{number}/search': ['?text=desk'],
  '/datasets/{name}/items': ['', '?search=topic7'],
};

export type Route = { name: string; path: string };

/** `awaited` waits for its proposal, and `promotion` has ended. The event stream has no end to time. */
export async function routesOf(
  { cluster, id, kept }: Seeded,
  { awaited, promotion }: { awaited?: number; promotion?: string },
): Promise<Route[]> {
  const { paths } = await cluster.read<{ paths: Record<string, object> }>('/openapi.json');
  const fill = (template: string): string => {
    const values: Record<string, unknown> = {
      id: template.startsWith('/promotions') ? promotion : id,
      number: template.startsWith('/proposals/{id}/{number}/') ? awaited : kept.at(-1),
      name: template.startsWith('/datasets') ? 'tickets' : 'routing',
      kind: 'target',
    };
    return template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  };
  return Object.keys(paths)
    .filter((template) => 'get' in (paths[template] ?? {}) && template !== '/events')
    .flatMap((template) =>
      (QUERIES[template] ?? ['']).map((query) => ({ name: template + query, path: fill(template) + query })),
    );
}
