// The models that a draft names, wherever they stand in it.
import { isRecord } from '#core/dataset/item';

type Named = Record<string, unknown> & { model: string };

/** The keys whose own keys a person chooses, so that a `model` there is no model. */
const FREE_FORM = ['target', 'env', 'failures', 'schema'];

/** A coding agent's `model` takes no price. */
function namesModel(value: unknown): value is Named {
  return isRecord(value) && typeof value.model === 'string' && !('preset' in value);
}

function mapModels(value: unknown, change: (named: Named) => unknown): unknown {
  if (Array.isArray(value)) return value.map((each) => mapModels(each, change));
  if (!isRecord(value)) return value;
  const mapped = Object.fromEntries(
    Object.entries(value).map(([key, each]) => [
      key,
      FREE_FORM.includes(key) ? each : mapModels(each, change),
    ]),
  );
  return namesModel(mapped) ? change(mapped) : mapped;
}

/** Each model's price by its name: undefined if any place that names it has none. */
export function pricesIn(draft: unknown): Map<string, unknown> {
  const prices = new Map<string, unknown>();
  mapModels(draft, ({ model, price }) =>
    prices.set(model, prices.has(model) ? price && prices.get(model) : price),
  );
  return prices;
}

export function withPrice(draft: unknown, model: string, price: unknown): unknown {
  return mapModels(draft, (named) => (named.model === model ? { ...named, price } : named));
}
