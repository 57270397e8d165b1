// Errors of common programs whose way out is the same in every project.

type WayOut = [error: RegExp, write: (command: string) => string];

const OF_ONE_COMMAND: readonly WayOut[] = [
  [
    /Command timed out/i,
    (command) => `${command} outlasts the default time limit. Give it a longer one, or run it in the background.`,
  ],
  [
    /Could not resolve host|ENOTFOUND|EAI_AGAIN|Network is unreachable|failure in name resolution/,
    (command) => `${command} uses the network. If it fails in your sandbox, ask to run it outside.`,
  ],
  [
    /Projects \(classic\) is being deprecated/,
    (command) =>
      `${command} fails with this version of \`gh\`. Make the change with \`gh api -X PATCH repos/{owner}/{repo}/pulls/NUMBER\`, or \`issues/NUMBER\`.`,
  ],
  [
    /build constraints exclude all Go files/,
    (command) =>
      `Some packages here build only with a tag. Give ${command} the one from their \`//go:build\` line, with \`-tags\`.`,
  ],
  [/updates to go\.mod needed/, (command) => `After you change imports, run \`go mod tidy\` before ${command}.`],
  [
    /You have unstaged changes|local changes to the following files would be overwritten/,
    (command) => `Commit or stash your changes before ${command}.`,
  ],
  [
    /\[rejected\].*\(fetch first\)/,
    (command) => `Others push to the same branches here. Run \`git pull --rebase\` before ${command}.`,
  ],
];

/** These are of the machine or the checkout, and stop several commands alike. */
const OF_ANY_COMMAND: readonly WayOut[] = [
  [
    /EADDRINUSE|address already in use/i,
    (command) => `The port of ${command} is often taken. See first whether its server is running already.`,
  ],
  [
    /Cannot connect to the Docker daemon/,
    (command) => `Docker is often not running here. Check with \`docker info\` before ${command}.`,
  ],
  [/externally.managed/, (command) => `${command} cannot change this machine's Python. Use a virtual environment.`],
  [
    /pathspec .* did not match/,
    (command) => `Take the paths for ${command} from \`git status\`, run in the same folder.`,
  ],
  [
    /is already (?:checked out|used by worktree) at/,
    () =>
      "In a worktree, `git checkout` and `gh pr merge --delete-branch` cannot switch to a branch that another worktree holds. Branch from its copy under `origin/`, and merge without `--delete-branch`.",
  ],
  [
    /index\.lock': File exists/,
    (command) => `Other git processes often hold the index here. If ${command} finds it locked, wait and try again.`,
  ],
  [
    /problem with the editor|Terminal is dumb/,
    (command) => `No editor can open for ${command}. Set \`GIT_EDITOR=true\`.`,
  ],
  [
    /Could not resolve to a Repository/,
    (command) => `Do not guess the repository's owner for ${command}. \`gh repo view\` gives it.`,
  ],
];

function wayOutAmong(ways: readonly WayOut[], error: string | null): WayOut | undefined {
  return ways.find(([pattern]) => pattern.test(error ?? ""));
}

/** The same for all errors that have one of these causes. */
export function troubleOfAnyCommand(error: string | null): string | undefined {
  return wayOutAmong(OF_ANY_COMMAND, error)?.[0].source;
}

export function wellKnownWayOut(error: string | null, command: string | undefined): string | undefined {
  return command && wayOutAmong([...OF_ONE_COMMAND, ...OF_ANY_COMMAND], error)?.[1](command);
}
