import * as z from 'zod';
import { EnvName, listOf, Name, ShellCommand, text } from './fields';
import { GatewaySpec } from './model';
import { Duration, Size } from './units';

const Port = z.int().min(1).max(65_535);
const Host = z.string().regex(/^(\*\.)?[\w.-]+(:\d+)?$/, 'expected a host such as api.example.com');

const Service = z.strictObject({
  name: Name.optional(),
  run: ShellCommand,
  ready: ShellCommand.describe('Repeated until it exits 0'),
  timeout: Duration.optional().describe('How long the service may take to get ready'),
});

/** What a study opens up beyond the sandbox's defaults, for all commands or for one. */
export const SandboxSpec = z.strictObject({
  readOnly: listOf(text(1000).regex(/^(~\/|\/)/, 'expected an absolute path or one under ~/'), 50).optional(),
  caches: listOf(text(1000).regex(/^(~\/|\/)/, 'expected an absolute path or one under ~/'), 20)
    .optional()
    .describe("Paths in the sandbox whose contents last between this study's runs"),
  hosts: listOf(Host, 100).optional(),
  ports: z.array(Port).max(20).optional().describe("TCP ports on the worker's loopback"),
  services: z.array(Service).max(10).optional(),
  secrets: listOf(EnvName, 50).optional().describe('Stored secrets, passed as variables of the same name'),
  env: z.record(EnvName, z.union([text(20_000), z.number(), z.boolean()])).optional(),
  model: GatewaySpec.optional().describe('Lets the command call a model, metered and without the real key'),
  gpu: z.boolean().optional(),
  labels: listOf(Name, 20).optional().describe('Only a worker with all of these labels serves the study'),
  memory: Size.optional(),
  processes: z.int().min(8).max(100_000).optional(),
  output: Size.optional(),
});
export type SandboxSpec = z.infer<typeof SandboxSpec>;

/**
 * Lists add up; for anything else the command's own setting wins. A command that asks for a gateway and names
 * neither an endpoint nor a model, as a preset does, gets the study's endpoint.
 */
export function combineSandboxes(study: SandboxSpec = {}, command: SandboxSpec = {}): SandboxSpec {
  const both = <Item>(first: Item[] = [], second: Item[] = []): Item[] => [...new Set([...first, ...second])];
  const endpoint = study.model?.endpoint;
  const inherits = endpoint && command.model && !command.model.endpoint && !command.model.model;
  return {
    ...study,
    ...command,
    ...(inherits && { model: { ...command.model, endpoint } }),
    readOnly: both(study.readOnly, command.readOnly),
    caches: both(study.caches, command.caches),
    hosts: both(study.hosts, command.hosts),
    ports: both(study.ports, command.ports),
    services: both(study.services, command.services),
    secrets: both(study.secrets, command.secrets),
    env: { ...study.env, ...command.env },
  };
}

/** The keys that every sandboxed command of a study shares. */
export const CommandSpec = z.strictObject({
  run: ShellCommand,
  timeout: Duration.optional(),
  sandbox: SandboxSpec.optional(),
});
export type CommandSpec = z.infer<typeof CommandSpec>;
