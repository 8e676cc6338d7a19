import { isTimeMetric } from '../formats/metrics';
import { partsOf } from './words';

/** What a metric measures. A share and a rate are better when higher, the others when lower. */
export type Quantity = 'share' | 'rate' | 'time' | 'size' | 'bits' | 'faults';

const NAMES: [Quantity, RegExp][] = [
  ['rate', /\b(throughput|speed|speedup|[qrtf]ps|i?ops|[kmgt]?flops|per (s|sec|second))\b/],
  ['bits', /\b(bpb|bpc|perplexity|ppl)\b/],
  ['faults', /\b(errors?|failures?|failed|violations?|warnings?|mse|rmse|mae)\b/],
  ['share', /\b(accuracy|acc|recall|f1|auc|ndcg|mrr|coverage|(pass|success) rate)\b/],
  ['size', /\b(memory|mem|vram|rss|heap|bytes|[kmg]i?b|allocations|allocs|usd|queries)\b/],
];

/** Null when the name does not tell. */
export function quantityOf(metric: string): Quantity | null {
  const words = partsOf(metric.replace('/', ' per ')).join(' ');
  if (
    /\b(delta|diff|change|gain|saved|savings|reduction|log|neg|negative|score|free|seen|processed)\b/.test(
      words,
    )
  )
    return null;
  return NAMES.find(([, pattern]) => pattern.test(words))?.[0] ?? (isTimeMetric(metric) ? 'time' : null);
}
