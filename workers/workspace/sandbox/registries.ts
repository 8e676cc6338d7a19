import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { parseEnv } from 'node:util';
import { parse, stringify, type TomlTable } from 'smol-toml';
import { Outage } from '#core/errors';
import { type Access, inherited, textOf, userFolder } from './access';
import { HOME } from './types';

// The user's settings reach setup as files outside HOME, so that later runs do not find them there.

const CERTIFICATE_NAMES =
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL|AWS)_CA_BUNDLE|GIT_SSL_CAINFO)$/;
const GO_NAMES = /^GO(PROXY|NOPROXY|PRIVATE|SUMDB|NOSUMDB|INSECURE)$/;
const REGISTRY_NAMES = [
  /^(https?|all|no)_proxy$/i,
  /^npm_config_(registry|cafile|strict_ssl|(https_|no)?proxy|_auth|_authToken)$/i,
  /^(YARN_(REGISTRY|NPM_\w+)|COREPACK_NPM_\w+)$/,
  /^PIP_((EXTRA_)?INDEX_URL|NO_INDEX|FIND_LINKS|TRUSTED_HOST|(CLIENT_)?CERT|PROXY|(DEFAULT_)?TIMEOUT|RETRIES)$/,
  /^UV_(\w*INDEX\w*|FIND_LINKS|NATIVE_TLS|SYSTEM_CERTS|INSECURE_HOST|HTTP_\w+|PYTHON_INSTALL_MIRROR)$/,
  /^CARGO_(REGISTRIES|HTTP|NET)_\w+$/,
  CERTIFICATE_NAMES,
  GO_NAMES,
];

const CREDENTIAL_SETTING =
  /(?:token|password|_auth|_auth_ident)["']?[ \t]*=[ \t]*["']?(?:Bearer )?([^"'\n\r]+)/gi;
const CREDENTIAL_IN_URL = /(?<=:\/\/)([^\s/@:]*)(?::([^\s/]*))?@/g;
const PATH_SETTING =
  /(?:ca_?(?:file|info|bundle|certs)|cert(?:_?file|_dir)?|keyfile|find.links)[ \t]*=[ \t]*["']?(\/[^\s"']+)|file:\/\/(\/[^\s"',|]+)/gi;
/** Blanking anything shorter, such as the `git` of `ssh://git@`, would garble a log and hide nothing. */
const SHORTEST_CREDENTIAL = 4;

/** Cargo reads settings from every folder above the checkout. */
const CARGO_SETTINGS = '/belay/.cargo/config.toml';

export type RegistryAccess = Access & { credentials: string[] };

function firstText(...files: (string | undefined)[]): string {
  return files.map((file) => (file ? textOf(file) : '')).find(Boolean) ?? '';
}

function pick<Value>(record: Record<string, Value>, names: RegExp): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([name]) => names.test(name)));
}

function cargoFile(name: string): TomlTable {
  const file = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), name);
  try {
    return parse(firstText(`${file}.toml`, file));
  } catch {
    // The parser's message quotes the file, tokens included.
    throw new Outage(
      `${file}.toml is not valid TOML. Mend it, as the sandbox takes cargo's registries from it.`,
    );
  }
}

function tablesIn(value: unknown): [string, TomlTable][] {
  return Object.entries(value ?? {});
}

/** The token for crates.io is left out: it serves only to publish. */
function cargoSettings(): string {
  const settings = pick(cargoFile('config'), /^(source|registries|http|net)$/);
  const registries = Object.fromEntries(tablesIn(settings.registries));
  for (const [name, login] of tablesIn(cargoFile('credentials').registries)) {
    registries[name] = { ...registries[name], ...login };
  }
  return stringify({ ...settings, registries, registry: { 'global-credential-providers': ['cargo:token'] } });
}

/** npm's files in rising order of precedence, without the folders that they name in the user's home. */
function npmSettings(): string {
  const { npm_config_userconfig, NPM_CONFIG_USERCONFIG } = process.env;
  const own = npm_config_userconfig ?? NPM_CONFIG_USERCONFIG ?? join(homedir(), '.npmrc');
  return ['/etc/npmrc', join(dirname(process.execPath), '../etc/npmrc'), own]
    .map(textOf)
    .join('\n')
    .replace(/^\s*(prefix|cache|[\w-]+-dir)\s*=.*$/gm, '');
}

function describe(env: Access['env'], files: Access['files'] = {}): string {
  return [...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...Object.values(files)].join(
    '\n',
  );
}

function pathsIn(settings: string): string[] {
  const paths = [...settings.matchAll(PATH_SETTING)].map(([, named, inUrl]) => named ?? inUrl ?? '');
  return [...new Set(paths)].filter(existsSync);
}

function credentialsIn(settings: string): string[] {
  const named = [...settings.matchAll(CREDENTIAL_SETTING)].map(([, value = '']) => value.trim());
  const inUrls = [...settings.matchAll(CREDENTIAL_IN_URL)].flatMap(([, user = '', password]) => [
    password || user,
    unescapeUrl(password || user),
    Buffer.from(unescapeUrl(`${user}:${password ?? ''}`)).toString('base64'),
  ]);
  return [...named, ...inUrls].filter((value) => value.length >= SHORTEST_CREDENTIAL);
}

/** The user's registry, proxy and certificate settings, for setup. */
export function setupAccess(): RegistryAccess {
  const { PIP_CONFIG_FILE, UV_CONFIG_FILE, GOENV } = process.env;
  const npm = npmSettings();
  const usedByNpm = [...npm.matchAll(/^[^#;\n]*\$\{(\w+)\??\}/gm)].map(([, name]) => name);
  const npmVariables = inherited(new RegExp(`^(${usedByNpm.join('|')})$`));
  const go = parseEnv(firstText(GOENV, userFolder('config', 'go/env'))) as Access['env'];
  const env: Access['env'] = Object.assign(
    pick(go, GO_NAMES),
    ...REGISTRY_NAMES.map(inherited),
    npmVariables,
  );
  const files = {
    '/belay/settings/npmrc': npm,
    '/belay/settings/pip.conf': firstText(
      PIP_CONFIG_FILE,
      userFolder('config', 'pip/pip.conf'),
      join(homedir(), '.pip/pip.conf'),
    ),
    '/etc/pip.conf': firstText('/etc/pip.conf', '/etc/xdg/pip/pip.conf'),
    '/etc/uv/uv.toml': firstText(UV_CONFIG_FILE, userFolder('config', 'uv/uv.toml'), '/etc/uv/uv.toml'),
    [CARGO_SETTINGS]: cargoSettings(),
  };
  const settings = describe(env, files);
  const expanded = settings.replace(/\$\{(\w+)\??\}/g, (_, name: string) => npmVariables[name] ?? '');
  return {
    readOnly: ['/etc/resolv.conf', ...pathsIn(expanded)],
    files: { ...files, '/etc/hosts': `${textOf('/etc/hosts')}\n127.0.0.1 localhost belay\n` },
    env: {
      ...env,
      npm_config_userconfig: '/belay/settings/npmrc',
      npm_config_prefix: `${HOME}/.local`,
      // npm's logs stay in HOME, and quote its settings.
      npm_config_logs_max: '0',
      PIP_CONFIG_FILE: '/belay/settings/pip.conf',
      PIP_REQUIRE_VIRTUALENV: '0',
      PIP_CACHE_DIR: `${HOME}/.cache/pip`,
      UV_CACHE_DIR: `${HOME}/.cache/uv`,
    },
    credentials: credentialsIn(expanded),
  };
}

/**
 * What later runs get. Cargo files crates under the address of the registry that they came from, so it
 * needs those addresses even offline. A run with `hosts` also needs the user's certificate authorities.
 */
export function runAccess(hasHosts: boolean): Access {
  const { source, registries } = cargoFile('config');
  const indexes = tablesIn(registries).map(([name, registry]) => [name, pick(registry, /^index$/)]);
  const addresses = stringify({ source, registries: Object.fromEntries(indexes) });
  const certificates = hasHosts ? inherited(CERTIFICATE_NAMES) : {};
  const env = Object.entries({ ...inherited(/^CARGO_REGISTRIES_\w+_INDEX$/), ...certificates });
  return {
    readOnly: pathsIn(describe(certificates)),
    files: source || registries ? { [CARGO_SETTINGS]: withoutLogins(addresses) } : {},
    env: Object.fromEntries(env.map(([name, value]) => [name, withoutLogins(value)])),
  };
}

function withoutLogins(text: string): string {
  return text.replace(/(?<=https?:\/\/)[^\s/]*@/g, '');
}
