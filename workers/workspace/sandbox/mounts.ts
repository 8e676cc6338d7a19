import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { Outage } from '#core/errors';
import { type Access, isWithin, outermost, SYSTEM_FOLDERS, textOf } from './access';
import { HOME, type Mount, type SandboxRequest } from './types';

/** Named one by one: a sandbox that root starts could read every key and password in /etc. */
const NEEDED_IN_ETC =
  /^(alternatives|ld\.so\.cache|localtime|os-release|protocols|services|mime\.types|fonts|python3\.\d+|java(-.+)?|R|crypto-policies)$/;
const CERTIFICATES = [
  ...['ssl/certs', 'ssl/cert.pem', 'ssl/openssl.cnf', 'ca-certificates/extracted'],
  ...['pki/tls/certs', 'pki/tls/cert.pem', 'pki/ca-trust/extracted', 'maven/m2.conf', 'maven/logging'],
];
/** Registry settings that lie inside an installation, and may hold a token. */
const SETTINGS_IN_TOOLCHAINS = ['etc/npmrc', 'pip.conf', '.condarc'];

export const IDENTITY: Access['files'] = {
  '/etc/passwd': `belay:x:1000:1000::${HOME}:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
  '/etc/group': 'belay:x:1000:\nnogroup:x:65534:\n',
  '/etc/hosts': '127.0.0.1 localhost belay\n::1 localhost\n',
};

function readable(path: string): string[] {
  return ['--ro-bind-try', path, path];
}

export function neededInEtc(): string[] {
  return [...readdirSync('/etc').filter((name) => NEEDED_IN_ETC.test(name)), ...CERTIFICATES]
    .map((name) => join('/etc', name))
    .filter(existsSync);
}

let etcFiles: string[] | undefined;

/** Those of them that are files, and that the worker may read. */
export function filesInEtc(): string[] {
  etcFiles ??= neededInEtc().filter((path) => textOf(path) !== '');
  return etcFiles.filter(existsSync);
}

let system: string[] | undefined;

function systemArguments(): string[] {
  system ??= [
    ...SYSTEM_FOLDERS.filter(existsSync).flatMap((folder) =>
      lstatSync(folder).isSymbolicLink() ? ['--symlink', readlinkSync(folder), folder] : readable(folder),
    ),
    ...neededInEtc()
      .filter((path) => statSync(path).isDirectory())
      .flatMap(readable),
    // Numerical libraries size their thread pools from it.
    ...readable('/sys/devices/system/cpu'),
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
  ];
  return system;
}

function gpuArguments(): string[] {
  const devices = readdirSync('/dev').filter((name) => /^(nvidia.*|dri|kfd|dxg)$/.test(name));
  if (devices.length === 0)
    throw new Outage('sandbox.gpu is set, but this worker has no GPU device in /dev.');
  return [
    ...devices.flatMap((name) => ['--dev-bind', `/dev/${name}`, `/dev/${name}`]),
    ...['/sys', '/etc/OpenCL', '/etc/vulkan', '/opt/rocm'].flatMap(readable),
  ];
}

function underHome(path: string, home: string): string {
  return resolve(path.replace(/^~\//, () => `${home}/`));
}

/** A path under `~/` appears both where the worker has it and under the sandbox's HOME. */
function readOnlyMounts(path: string): Mount[] {
  const source = underHome(path, homedir());
  if (!existsSync(source))
    throw new Outage(`sandbox.readOnly names ${path}, which this worker does not have.`);
  const targets = new Set([source, underHome(path, HOME)]);
  return [...targets].map((target) => ({ kind: 'bind', source, target, writable: false }));
}

function cacheMount(path: string, cacheFolder: string): Mount {
  const target = underHome(path, HOME);
  const source = join(cacheFolder, createHash('sha256').update(target).digest('hex').slice(0, 16));
  mkdirSync(source, { recursive: true });
  return { kind: 'bind', source, target, writable: true };
}

function crossesLink(folder: string, [name, ...rest]: string[]): boolean {
  if (!name) return false;
  const entry = lstatSync(join(folder, name), { throwIfNoEntry: false });
  return entry?.isDirectory() ? crossesLink(join(folder, name), rest) : Boolean(entry?.isSymbolicLink());
}

/** bwrap makes a mount point before it drops the machine's files, so a link on the way could lead it out. */
function refuseLinks({ target }: Mount, earlier: Mount[]): void {
  for (const outer of earlier.filter((mount) => isWithin(target, mount.target))) {
    const layers = outer.kind === 'bind' ? [outer.source] : [outer.upper, outer.lower];
    if (layers.some((layer) => crossesLink(layer, relative(outer.target, target).split('/')))) {
      throw new Outage(
        `The sandbox cannot mount ${target}: a symbolic link lies on the way. Name another path.`,
      );
    }
  }
}

function mountArguments(mount: Mount): string[] {
  return mount.kind === 'bind'
    ? [mount.writable ? '--bind' : '--ro-bind', mount.source, mount.target]
    : ['--overlay-src', mount.lower, '--overlay', mount.upper, mount.work, mount.target];
}

/** The request's mounts and those that its spec asks for, outermost first. */
export function allMounts(request: SandboxRequest): Mount[] {
  const { spec, cacheFolder } = request;
  const mounts = [
    ...request.mounts,
    ...(spec.readOnly ?? []).flatMap(readOnlyMounts),
    ...(spec.caches ?? []).map((path) => cacheMount(path, cacheFolder)),
  ].sort((first, second) => first.target.length - second.target.length);
  for (const [index, mount] of mounts.entries()) refuseLinks(mount, mounts.slice(0, index));
  return mounts;
}

export function hiddenSettings(request: SandboxRequest, readOnly: string[]): string[] {
  return (request.setup ? [] : ['/usr', '/usr/local', ...readOnly])
    .flatMap((root) => SETTINGS_IN_TOOLCHAINS.map((name) => join(root, name)))
    .filter((file) => existsSync(file) && lstatSync(file).isFile());
}

/** bwrap's arguments for all that a command can see. */
export function fileSystemArguments(request: SandboxRequest, readOnly: string[]): string[] {
  const shown = [...SYSTEM_FOLDERS, ...CERTIFICATES.map((name) => join('/etc', name))];
  return [
    ...systemArguments(),
    ...(request.spec.gpu ? gpuArguments() : []),
    ...outermost(readOnly)
      .filter((path) => !shown.some((folder) => isWithin(path, folder)))
      .flatMap(readable),
    ...hiddenSettings(request, readOnly).flatMap((file) => ['--dev-bind', '/dev/null', file]),
    ...allMounts(request).flatMap(mountArguments),
  ];
}
