import * as z from 'zod';
import { Name } from './fields';
import { Duration } from './units';

/** How a study names a model. Only what is set here is sent, since servers differ in what they refuse. */
export const ModelSpec = z.strictObject({
  model: Name,
  endpoint: Name.optional().describe('A name from Settings; else the default endpoint'),
  temperature: z.number().min(0).max(2).optional(),
  maxTokens: z.int().positive().optional(),
  timeout: Duration.optional().describe('How long one request may take before it is tried again'),
  price: z
    .strictObject({ input: z.number().min(0), output: z.number().min(0) })
    .optional()
    .describe('Dollars per million tokens, for a model whose price Belay does not know'),
});
export type ModelSpec = z.infer<typeof ModelSpec>;

/** The endpoint that a sandboxed command reaches through the gateway. `model` overrides the one it asks for. */
export const GatewaySpec = ModelSpec.omit({ temperature: true }).partial({ model: true });
export type GatewaySpec = z.infer<typeof GatewaySpec>;
