// JSON Lines between Belay and a command task or scorer.
import * as z from 'zod';
import { isRecord } from '../dataset/item';
import { count, head } from '../format';
import { parseExactJson } from '../formats/exact-json';

const Metrics = z
  .record(z.string().max(200), z.number())
  .refine((metrics) => Object.keys(metrics).length <= 100);

export const TaskLine = z.object({
  output: z.unknown().refine((output) => output !== undefined),
  metrics: Metrics.optional(),
  transcript: z.unknown().optional(),
});
export type TaskLine = z.infer<typeof TaskLine>;

export const ScorerLine = z.object({
  score: z.union([z.number(), z.boolean().transform(Number)]).optional(),
  metrics: Metrics.optional(),
  feedback: z.string().nullish(),
});
export type ScorerLine = z.infer<typeof ScorerLine>;

export function jsonLines(values: object[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}

/** Collects one line for each id as a command prints them. Lines that are not JSON with an id are its own logging. */
export class Replies<Line> {
  readonly byId = new Map<string, Line>();
  private readonly ids: Set<string>;
  private rest = '';
  /** The first line that broke the protocol. */
  fault: { reason: string; line: string } | null = null;

  constructor(
    ids: string[],
    private readonly schema: z.ZodType<Line>,
  ) {
    this.ids = new Set(ids);
  }

  /** Takes more of stdout, and gives the replies that it completes. */
  push(text: string): [id: string, line: Line][] {
    const [first, ...others] = text.split('\n');
    const lines = [this.rest + first, ...others];
    this.rest = lines.pop() ?? '';
    return lines.flatMap((line) => this.read(line));
  }

  private read(text: string): [string, Line][] {
    const value = text.trimStart().startsWith('{') ? parseExactJson(text) : undefined;
    if (!isRecord(value) || typeof value.id !== 'string' || !this.ids.has(value.id)) return [];
    const { data } = this.schema.safeParse(value);
    if (!data || this.byId.has(value.id)) {
      const reason = data ? 'answered an item twice' : 'printed a line with a missing or unreadable field';
      this.fault ??= { reason, line: head(text, 1000) };
      return [];
    }
    this.byId.set(value.id, data);
    return [[value.id, data]];
  }

  /** Once the command has ended: how it broke the protocol, if it did. The reason quotes nothing that it printed. */
  problem(): { reason: string; line: string } | null {
    const missing = [...this.ids].filter((id) => !this.byId.has(id));
    if (this.fault || missing.length === 0) return this.fault;
    return {
      reason: `printed no readable JSON line for ${missing.length} of ${count(this.ids.size, 'item')}`,
      line: `Nothing for the id ${missing[0]}`,
    };
  }
}
