import * as z from 'zod';
import { PathName } from '../study/fields';

export const DEFAULT_CONCURRENCY = 8;

/** The URL is shown and logged, so it may hold nothing secret. */
export const BaseUrl = z
  .url({ protocol: /^https?$/, error: 'expected a URL such as https://api.openai.com/v1' })
  .max(2000)
  .regex(/^https?:\/\/[^@/?#]+(\/[^?#]*)?$/i, 'must hold no user name, password or query')
  .overwrite((url) => url.replace(/(\/chat\/completions)?\/*$/, ''));

export const ApiKey = z
  .string()
  .trim()
  .regex(/^[!-~]{0,8000}$/, 'expected a key of visible ASCII characters, with no spaces');

export const EndpointInput = z.strictObject({
  name: PathName,
  baseUrl: BaseUrl,
  key: ApiKey.optional().describe(
    'Left out, the stored key stays if the base URL is unchanged. An empty key removes it',
  ),
  concurrency: z
    .int()
    .min(1)
    .max(1000)
    .default(DEFAULT_CONCURRENCY)
    .describe('Requests in flight at once, over all workers'),
  isDefault: z.boolean().default(false),
});
export type EndpointInput = z.input<typeof EndpointInput>;

export const EndpointView = z.object({
  name: z.string(),
  baseUrl: z.string(),
  hasKey: z.boolean(),
  concurrency: z.int(),
  isDefault: z.boolean(),
});
export type EndpointView = z.infer<typeof EndpointView>;

/** What an endpoint answers when asked for its models. A server need not list them. */
export const Catalogue = z.object({
  endpoint: z.string(),
  models: z.array(
    z.object({ name: z.string(), priced: z.boolean().describe('Whether Belay knows its price') }),
  ),
  problem: z.string().nullable().describe('Why no model can be called there'),
});
export type Catalogue = z.infer<typeof Catalogue>;
