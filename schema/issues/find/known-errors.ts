// Errors whose cause is the same whichever agent, shell or program words them.
import { withoutExitCode } from "../../rules/error-line.ts";
import type { IssueCause } from "../../wire/issue-names.ts";

/** The first that matches holds. A group, where there is one, takes the word that names the cause. */
const KNOWN_ERRORS: readonly [IssueCause, RegExp][] = [
  ["unread_edit", /has not been read yet|must read (?:the )?file .*before/i],
  ["stale_edit", /has been (?:unexpectedly )?modified|modified since (?:it was last )?read/i],
  ["ambiguous_edit", /Found (?:\d+|multiple) matches|Multiple matches found|expected \d+ occurrences? but found/i],
  [
    "missed_edit",
    /String to replace not found|Failed to find (?:expected lines|context)|oldString not found|not find (?:the exact text|oldString|the string to replace)|0 occurrences found|^No match found/i,
  ],
  ["large_file", /File content .*exceeds maximum|File (?:is )?too large/i],
  ["folder_read", /^EISDIR|is a directory, not a file/],
  ["blocked_wait", /^Blocked: (?:standalone )?sleep/],
  [
    "bad_argument",
    /(?:unexpected parameter|required parameter|The parameter|^Invalid argument) `(\w+)`|must have required property '(\w+)'/,
  ],
  [
    "lost_connection",
    /https?:\S+ (?:unexpected )?EOF$|TLS handshake timeout|connection reset by|ECONNRESET|i\/o timeout|SSL_ERROR_SYSCALL/i,
  ],
  ["ignored_path", /paths are ignored by one of your \.gitignore files:(?: (\S+))?/],
  ["unmatched_glob", /: no matches found: /],
  ["bad_quoting", /\d: (?:unmatched ["'`]|parse error near|unexpected EOF while looking|syntax error near unexpected)/],
  [
    "missing_tool",
    /Agent type '([\w:-]+)' not found|(?:No such tool available|Unknown tool):? ["'`]?([\w-]+)|\bTool ["'`]?([\w-]+)["'`]? (?:not found|does not exist)|([\w-]+) is not a valid tool/,
  ],
  [
    "missing_variable",
    /(?:\bMissing|KeyError:|[Ee]nvironment variable|env var)[a-z :]{0,40}["'`]?([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)\b|\b([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)["'`:]? (?:env[a-z ]{0,20})?(?:is not set|not set|must be set|is required|is missing|unbound variable)/,
  ],
  [
    "old_node",
    /Cannot find module 'node:|module 'node:\w+' does not provide|ERR_PNPM_UNSUPPORTED_ENGINE|engine "node" is incompatible|ReferenceError: (?:fetch|Request|Response|structuredClone) is not defined/,
  ],
  // A relative import belongs to the change in hand. A package that is not installed or built comes back.
  ["missing_module", /(?:Cannot find (?:module|package)|No module named) '?(@[\w.-]+\/[\w.-]+|\w[\w-]*)/],
  ["stale_build", /not found in module '[^']*\/dist\/|\/dist\/[^']*' does not provide an export/],
  [
    "missing_command",
    /command not found: ([\w.+-]+)|([\w.+-]+): (?:command )?not found$|locate executable `([\w.+-]+)`/,
  ],
  [
    "missing_command",
    /'([\w.+-]+)' is not recognized as|Unknown command: ([\w.+-]+)$|EXEC_FIRST_FAIL\s+Command "([\w.+-]+)"/,
  ],
  [
    "bad_option",
    /(?:unknown|unrecognized|invalid|illegal|unexpected|no such) (?:json field|shorthand flag|flag|option|argument)s?\b:? ?(?:-- )?["'`]?(-{0,2}\w[\w-]*)/i,
  ],
  [
    "missing_path",
    /: (?:cannot access |can't read )?'?([^\s':]+)'?: (?:No such file or|IO error for.*No such file)|no such file or directory: ([^\s']+)$/,
  ],
  [
    "missing_path",
    /No such file or directory|(?:File|Path|Directory) (?:does not exist|not found)|cannot find the (?:path|file) specified/i,
  ],
];

export const NO_SUCH_TASK =
  /no rule to make|missing script|script not found|no such (?:task|command)|no task|(?:unknown|unrecognized) (?:sub)?command|not a \w+ command|does not contain recipe|command .* not found/i;

/** What Codex's sandbox, which is on by default, makes a command say. */
export const SHUT_IN =
  /Could not resolve host|ENOTFOUND|EAI_AGAIN|failure in name resolution|error connecting to|Operation not permitted|\bEPERM\b/;

/** What a command says when its relative paths start from the wrong folder. */
export const OUT_OF_PLACE =
  /cd:.* no such file|(?:^|[ '])[\w.-]+\/\S*: no such file|directory not found|pathspec .* did not match|path not in the working tree|no Go files|missing script|script not found/i;

/** Starting a program that is not there gives the error of a missing file. */
const SPAWN = /\b(?:posix_)?spawn\b/;

export interface KnownError {
  cause: IssueCause;
  word?: string;
}

export function knownError(error: string): KnownError | undefined {
  if (SPAWN.test(error)) return undefined;
  for (const [cause, pattern] of KNOWN_ERRORS) {
    const match = pattern.exec(error);
    if (match) return { cause, word: match.slice(1).find(Boolean) };
  }
  return undefined;
}

/** How a formatter says that it would change a file, and the command that makes it do so. */
const FORMATTERS: readonly [complaint: RegExp, command: string][] = [
  [/Code style issues found/, "prettier --write"],
  [
    /Formatter would have printed|could be sorted|exports are not sorted|\.\w+ (?:format|organizeImports)(?: ━|$)/,
    "biome check --write",
  ],
  [/Would reformat: /, "ruff format"],
  [/would reformat /, "black"],
  [/not properly formatted \(gofmt\)|not `gofmt`-ed/, "gofmt -w"],
  [/\bDiff in \S+\.rs\b/, "cargo fmt"],
];

export function formatterFor(error: string | null): string | undefined {
  return FORMATTERS.find(([complaint]) => complaint.test(error ?? ""))?.[1];
}

/** A line for a whole package, a linter's summary and a test with no name have the same marks. */
const FAILED_TEST =
  /^(?:--- FAIL:|FAILED|\(fail\)|FAIL:?|[✗✘×✕●]|not ok \d+ -?) +(?!\(unnamed|Some errors were|\S+\s+(?:[\d.]+s|\[\w+ failed\])$)(\S.{2,190}?)(?: - .*| \d+ ?ms)?$/;

export function failedTest(error: string): string | undefined {
  return FAILED_TEST.exec(withoutExitCode(error))?.[1];
}
