import { join } from 'node:path';
import { GitPluginError, simpleGit } from 'simple-git';
import { messageOf, Refusal } from '#core/errors';
import { type Git, gitEnvironment, readingGit, resolveCommit } from './git';

const TRANSPORTS = ['https', 'http', 'ssh', 'git', 'file'];
const SILENCE_MS = 120_000;

const NEVER_ASK = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS: 'false',
  SSH_ASKPASS_REQUIRE: 'force',
};

export type Access = {
  /** The worker's, for scratch files. */
  folder: string;
  signal?: AbortSignal;
  /** The value of the secret that the target names as its `credentials`. */
  login?: string;
};

/**
 * Git's settings for a private remote. They travel in the environment of the fetch alone: not in its
 * arguments, the URL or a file. Git would send the header on to wherever a redirect points, so it follows none.
 */
function signedIn(url: string, login: string): Record<string, string> {
  if (!/^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/])/.test(url)) {
    throw new Refusal(`Credentials are sent over https only, and ${url} does not use it.`);
  }
  const pair = login.includes(':') ? login : `x-access-token:${login}`;
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  return {
    GIT_CONFIG_COUNT: String(first + 2),
    [`GIT_CONFIG_KEY_${first}`]: 'http.extraHeader',
    [`GIT_CONFIG_VALUE_${first}`]: `Authorization: Basic ${Buffer.from(pair).toString('base64')}`,
    [`GIT_CONFIG_KEY_${first + 1}`]: 'http.followRedirects',
    [`GIT_CONFIG_VALUE_${first + 1}`]: 'false',
  };
}

/** Git repeats what a server says, and a server may repeat what it was sent. */
function withoutLogin(message: string, login: string | undefined): string {
  if (!login) return message;
  const password = login.slice(login.indexOf(':') + 1) || login;
  return message.replaceAll(password, '***').replace(/Basic \S+/g, 'Basic ***');
}

/** Brings one commit of a remote repository into the empty `folder`, without checking it out. */
export async function fetchCommit(
  url: string,
  ref: string,
  folder: string,
  { signal, login }: Access,
): Promise<{ git: Git; commit: string; pushNew(commit: string, branch: string): Promise<void> }> {
  const refusal = (message: string): Refusal => new Refusal(withoutLogin(message, login));
  const transport = /^([^:/@]+):\/\//.exec(url)?.[1] ?? 'ssh';
  if (!TRANSPORTS.includes(transport)) {
    throw refusal(`Belay does not fetch over ${transport}. Give a URL that uses ${TRANSPORTS.join(', ')}.`);
  }
  const env = {
    ...gitEnvironment(),
    ...NEVER_ASK,
    ...(login && signedIn(url, login)),
    GIT_ALLOW_PROTOCOL: TRANSPORTS.join(':'),
  };
  // The environment is the worker's own, so its settings for certificates, keys and proxies all count.
  const client = simpleGit({
    baseDir: folder,
    abort: signal,
    timeout: { block: SILENCE_MS },
    allowEnvironment: Object.keys(env),
    unsafe: { allowUnsafeConfigEnvCount: true },
  }).env(env);
  const shallow = async (): Promise<[string, string]> => {
    await client.init();
    await client.raw(['fetch', '--progress', '--depth=1', '--no-tags', '--', url, ref]);
    return ['.git', 'FETCH_HEAD'];
  };
  // A short hash or HEAD~2 needs the history, and some servers cannot leave it out.
  const whole = async (error: unknown): Promise<[string, string]> => {
    if (error instanceof GitPluginError) throw error;
    await client.raw(['clone', '--progress', '--bare', '--', url, 'whole']);
    return ['whole', ref];
  };
  const [name, revision] = await shallow()
    .catch(whole)
    .catch((error: unknown) => {
      signal?.throwIfAborted();
      const cause = messageOf(error)
        .replace(/^Cloning into.*\n/m, '')
        .trim()
        .slice(-1000);
      throw refusal(
        `Could not fetch ${url}. Check the URL. If it is private, \`credentials\` must name a stored secret that opens it.\n${cause}`,
      );
    });
  const read = readingGit(folder, signal);
  const git: Git = (args, input) => read([`--git-dir=${join(folder, name)}`, ...args], input);
  const commit = await resolveCommit(git, revision);
  async function pushNew(tip: string, branch: string): Promise<void> {
    const head = `refs/heads/${branch}`;
    await client.cwd(join(folder, name));
    // An empty lease holds only while the remote has no such branch.
    const options = ['--no-verify', '--no-follow-tags', `--force-with-lease=${head}:`];
    await client
      .raw(['push', '--progress', ...options, '--', url, `${tip}:${head}`])
      .catch((error: unknown) => {
        const cause = messageOf(error).trim().slice(-1000);
        throw refusal(
          cause.includes('stale info')
            ? `${url} already has a branch ${branch}. Choose another name.`
            : `Could not push to ${url}. Its \`credentials\` must allow writing.\n${cause}`,
        );
      });
  }
  if (commit) return { git, commit, pushNew };
  throw refusal(
    ref === 'HEAD'
      ? `${url} has no commit on its default branch. Push one, or name a branch as ref.`
      : `${url} has no branch, tag or commit "${ref}". Mend ref, or leave it out for the default branch.`,
  );
}
