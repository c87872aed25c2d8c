/**
 * Files that usually hold credentials, as a regular expression over a path. It is valid in both RE2 and JavaScript,
 * because the coding agent's policy and the runner must agree on it.
 */
export const SECRET_PATH =
  "(^|/)(\\.env(\\.[^/]*)?|\\.envrc|\\.npmrc|\\.netrc|\\.pypirc|\\.git-credentials|\\.ssh|\\.aws|id_(rsa|ecdsa|ed25519)|credentials\\.json|secrets?\\.(json|ya?ml|toml)|[^/]*\\.(pem|key|p12|pfx|tfstate))(/|$)";

/** Templates such as `.env.example`, which are meant to be read. */
export const TEMPLATE_PATH = "(^|/)\\.env\\.(example|sample|template)$";

/** Git runs hooks and settings from here, outside any sandbox. */
export const GIT_PATH = "(^|/)\\.git(/|$)";

// Case is ignored, as it is by the usual file system of macOS.
const [secret, template, git] = [
  new RegExp(SECRET_PATH, "i"),
  new RegExp(TEMPLATE_PATH, "i"),
  new RegExp(GIT_PATH, "i"),
];

export const isSecretPath = (path: string): boolean => secret.test(path) && !template.test(path);
export const isGitPath = (path: string): boolean => git.test(path);
