import { calcPrice } from '@pydantic/genai-prices';
import type { ModelSpec } from '../study/model';
import type { Usage } from './usage';

export type Role = 'proposer' | 'task' | 'judge';

/** Dollars for a call; null when the model's price is unknown. */
export type Price = (usage: Usage) => number | null;

/** What a server's chat template may add to a request. */
const TEMPLATE_TOKENS = 100;

/** The output limit under a cap, in tokens, and the share of the cap that it may be worth. */
const OUTPUT_LIMITS = {
  proposer: { least: 1024, most: 16_384, share: 1 / 5 },
  task: { least: 256, most: 8192, share: 1 / 50 },
  judge: { least: 512, most: 8192, share: 1 / 50 },
};

/**
 * What the server charged, else the study's price, else the provider's list price, else the model maker's.
 * `tier` is the request's `service_tier`, by which list prices differ.
 */
export function priceOf(
  { model, price }: Pick<ModelSpec, 'model' | 'price'>,
  baseUrl?: string,
  tier?: unknown,
): Price {
  const priceContext = typeof tier === 'string' ? { service_tier: tier } : undefined;
  return ({ input, output, cacheRead = 0, cacheWrite = 0, cacheWriteHour = 0, usd }) => {
    if (usd !== undefined) return usd;
    if (price) return (input * price.input + output * price.output) / 1e6;
    const tokens = {
      input_tokens: input,
      output_tokens: output,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      cache_write_1h_tokens: cacheWriteHour,
    };
    const listed =
      calcPrice(tokens, model, { providerApiUrl: baseUrl, priceContext }) ??
      calcPrice(tokens, model, { priceContext });
    return listed?.total_price ?? null;
  };
}

export function isPriced(model: Pick<ModelSpec, 'model' | 'price'>, baseUrl: string): boolean {
  return priceOf(model, baseUrl)({ input: 1, output: 1 }) !== null;
}

export function unknownPrice(model: string): string {
  return `The study has a dollar cap, but the price of "${model}" is unknown. Beside the model, add \`price: { input: 0.15, output: 0.6 }\` with its dollars per million tokens (0 for a local model).`;
}

/** No tokenizer makes more than one token of a byte, and writing to a cache can cost more than plain input. */
export function worstCase(price: Price, requestBytes: number, output: number): number | null {
  const input = requestBytes + TEMPLATE_TOKENS;
  const plain = price({ input, output });
  return plain && Math.max(plain, price({ input, output, cacheWrite: input }) ?? 0);
}

/** Follows from the cap and not from what is left of it, so that late candidates are not cut shorter than early ones. */
export function outputLimit(price: Price, role: Role, capUsd: number): number {
  const { least, most, share } = OUTPUT_LIMITS[role];
  const perToken = (price({ input: 0, output: 1000 }) ?? 0) / 1000;
  return Math.max(least, Math.min(most, Math.round((capUsd * share) / perToken)));
}
