// The one line of a failed call's output that says why. The rest of the output is content.

import { shorten } from "../plain/shorten.ts";

/** Errors show at the start or at the end of a long output. */
const END_LENGTH = 24_000;
/** Patterns look only at a line's start, which keeps their time bounded. */
const MATCHED_LENGTH = 400;
/** Leaves room in an error for what follows the name. */
const TEST_NAME_LENGTH = 130;

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours start with ESC
const MARKUP = /\u001b\[[0-9;?]*[A-Za-z]|<\/?(?:tool_use_)?error>/g;
/** Task runners put the task before each of its lines. */
const TASK_PREFIX = /^(?:\[[a-z][\w:-]*\] |(?:[@\w/-]+:|@[\w/-]+ )[a-z][\w:-]*: )/;
const EXIT_LINE = /^\(?(?:Error: )?(?:Exit code:?|(?:Process|Command) exited with code) (-?\d+)\)?$/i;

/** An echoed command, a test that passed, a stack frame, advice, a heading, or a notice around untrusted text. */
const SAYS_NOTHING =
  /^(?:[$>+] |[✓✔√✅]|ok\s|PASS|--- (?:PASS|SKIP)|=== |\(pass\)|\[(?:STARTED|COMPLETED|SKIPPED)\]|at \S.*:\d+|File ".*", line|Traceback|hint:|(?:npm )?warn(?:ing)?\b|#{1,6} |\W*(?:script )?(?:error|failed|failure|stderr|stdout|output|result)s?\W*$|\W*$|SECURITY NOTICE|- DO NOT|<<<|Source: |Wall time|\d+ \|)|\.\.\. ?(?:ok|passed)$|(?<![\w.])0 (?:errors?|fail(?:ed|ures)?)\b|^Failed: 0|\.py:\d+: (?:in \S+$|\w*Warning:)|\[setup failed\]|: : # /i;

const ONLY_WARNS = /^[!⚠iℹ] /;
const PASSED_TEST = /^\s+[✓✔√] /;
/** Mocha numbers its failures, with the suites and then the test each on a line. */
const NUMBERED_FAILURE = /^ {2}\d+\) (\S.*)\n(?: {7}.*\n){0,4}? {7,}(\S.*):$/m;
export const TEST_TIMED_OUT =
  /Timeout of \d+ ?ms exceeded|(?:Test|this test) timed out (?:in|after) \S+|Exceeded timeout of \d+ ?ms|Test timeout of \d+ ?ms/i;
/** A schema's complaint, as Zod writes it in JSON. */
const WRONG_FIELD = /"path": \[\s*"([^"]{1,80})"[^\]]*\],\s*("message": "(?:[^"\\]|\\.){1,120}")/;

/** The command never got to its work. */
export const COULD_NOT_RUN =
  /command not found|: not found$|is not recognized as|No rule (?:to make target|for)|no makefile found|Missing script|Script not found|Command ".+" not found|no task \S+ found|Could not (?:locate|determine) executable|No module named \S+$|Couldn't find a (?:package\.json|script)|(?:unknown|unrecognized|invalid|unexpected) (?:command|option|flag|argument|shorthand)|flag provided but not defined|no matches found:|: (?:cd|\S+\.sh): .*(?:No such file|Permission denied)|can't open file|directory not found|go\.mod file not found|no Go files|no such command|ENOENT.*package\.json|parallel \S+ is running|ERR_PNPM_UNSUPPORTED_ENGINE|engine "node" is incompatible/i;

/** A compiler's or a linter's finding: where, and what. */
const FINDING =
  /^[\w@.[/\\:-][^\s:(]*\.\w{1,6}(?::\d+(?::\d+)?:? (?!warning|note)\S|\(\d+,\d+\): error)|^\s*\d+:\d+\s+error\s|^error(?:\[\w+\]| TS\d+):|^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]|Code style issues found|^[Ww]ould reformat|^Diff in \S+\.rs/;
const FAILED_TEST =
  /^\s*(?:--- FAIL: |FAIL:? +\S+ +>|FAILED \S+::|\(fail\) |not ok \d|[✗✘×✕●] \S|test \S+ \.\.\. FAILED)/;

const STATED_ERROR =
  /^\s*(?:E\s+)?(?:fatal(?: error)?|panic|(?:\w+ )?error|[\w.]*(?:Error|Exception)(?: \[\w+\])?): +\S|^CONFLICT |^The following paths are ignored|^ ! \[|^(?:GraphQL|gh): |^npm (?:error|ERR!) (?!code|A complete)\S/i;
const TELLING_WORD =
  /\b(?:errors?|fail(?:s|ed|ure)?|fatal|denied|not found|no such|cannot|can't|could not|unable to|invalid|unknown|missing|timed? ?out|refused|exception|does not exist|not a git|already exists|E(?!rrno)[A-Z]{4,}:)/i;
/** It says that something failed, and not why. */
export const RUNNER_FAILED =
  /ERROR task failed|script ".+" exited with code|ELIFECYCLE|command (?:finished with error|failed with exit)|run failed: command|^FAIL\b|^make(?:\[\d+\])?: \*\*\* \[|^husky - .* failed|failed to push some refs|^\[FAILED\]|^Failed: |^❌ .* failed/i;

/** Marks that only a red test, lint or build prints. */
const RED_SUMMARY =
  /^FAIL\s|^\s*(?:Tests?(?: Files| Suites)?:?\s+|=+ |# )?[1-9]\d* (?:tests? )?(?:fail(?:ed|ing|ures?)?)\b|^# fail [1-9]|^[1-9]\d* issues?:$|^✖ \d+ problems? \([1-9]|^Found [1-9]\d* errors?|^test result: FAILED|^FAILED \(|\bBUILD FAIL|\b[1-9]\d* failures?\b|^Summary: [1-9]\d* error|Code style issues found|^husky - .* failed|\.{5}Failed$|error TS\d+:/;

/** An output's lines, without colours and tasks' prefixes. */
export class OutputLines {
  /** Those that may say why. */
  private readonly lines: { whole: string; start: string }[] = [];
  /** As the output's first or last line states it. */
  readonly exitCode: number | undefined;
  private readonly text: string;

  constructor(output: string) {
    this.text = bothEnds(output).replace(MARKUP, "").trim();
    const all = this.text.split(/[\r\n]+/);
    const code = (EXIT_LINE.exec(all[0]?.trim() ?? "") ?? EXIT_LINE.exec(all.at(-1) ?? ""))?.[1];
    this.exitCode = code === undefined ? undefined : Number(code);
    for (const [index, line] of all.entries()) {
      // A line that passed tests are listed under is their heading, whatever its words.
      if (/^[^\s✗✘×✕●]/.test(line) && PASSED_TEST.test(all[index + 1] ?? "")) continue;
      const whole = line.replace(TASK_PREFIX, "").trimEnd();
      const start = whole.slice(0, MATCHED_LENGTH);
      const trimmed = start.trimStart();
      // Biome names the place and the rule first, and says only on the next line that it is no error.
      if (ONLY_WARNS.test(trimmed) && this.lines.at(-1)?.start.includes(" lint/")) this.lines.pop();
      else if (!SAYS_NOTHING.test(trimmed) && !EXIT_LINE.test(trimmed)) this.lines.push({ whole, start });
    }
  }

  get count(): number {
    return this.lines.length;
  }

  /** The first line that matches, with the next one if it only leads up to that. */
  find(pattern: RegExp, except?: RegExp): string | undefined {
    const index = this.lines.findIndex(({ start }) => pattern.test(start) && !except?.test(start));
    const [line, next] = [this.lines[index]?.whole.trim(), this.lines[index + 1]?.whole.trim()];
    return (line?.endsWith(":") && next ? `${line} ${next}` : line)?.replace(/\s*━+$/, "").replace(/\s+/g, " ");
  }

  last(): string | undefined {
    return this.lines.at(-1)?.whole.trim();
  }

  /** Whether tests, a linter or a compiler ran and found fault. */
  isRed(): boolean {
    return this.lines.some(({ start }) => RED_SUMMARY.test(start) || FAILED_TEST.test(start));
  }

  /** With no column, a place in a test's output is as often a line of its log. */
  finding(): string | undefined {
    return this.find(FINDING, /^\S+\.(?:go|py|rb):\d+: /) ?? (this.failedTest() ? undefined : this.find(FINDING));
  }

  findings(): string[] {
    return this.lines
      .filter(({ start }) => FINDING.test(start))
      .map(({ whole }) => whole.slice(-MATCHED_LENGTH).trim());
  }

  redSummary(): string | undefined {
    return this.find(RED_SUMMARY);
  }

  /** With its time limit, if tests ran past that. */
  failedTest(): string | undefined {
    const test = this.find(FAILED_TEST)?.replace(/ [([][\d.]+ ?m?s[)\]]$/, "") ?? this.numberedFailure();
    const limit = test && TEST_TIMED_OUT.exec(this.statedError() ?? "")?.[0];
    return limit ? `${shorten(test, TEST_NAME_LENGTH)} - ${limit}` : test;
  }

  private numberedFailure(): string | undefined {
    const [, suite, name] = NUMBERED_FAILURE.exec(this.text) ?? [];
    return suite && `FAIL ${suite} > ${name}`;
  }

  statedError(): string | undefined {
    return this.find(STATED_ERROR, RUNNER_FAILED);
  }

  tellingLine(): string | undefined {
    const line = this.find(
      TELLING_WORD,
      /^\s*"status":|ERROR task failed|^FAIL\b|exited with code|ELIFECYCLE|^\[FAILED\]/,
    );
    return line && (jsonMessage(line)?.split("\n", 1)[0] ?? line);
  }
}

/** Whole lines only, so that no cut leaves half a secret. */
function bothEnds(text: string): string {
  if (text.length <= 2 * END_LENGTH) return text;
  const head = text.slice(0, END_LENGTH);
  const tail = text.slice(-END_LENGTH);
  const headEnd = head.includes("\n") ? head.lastIndexOf("\n") : head.lastIndexOf(" ");
  return `${head.slice(0, Math.max(0, headEnd))}\n${tail.includes("\n") ? tail.slice(tail.indexOf("\n")) : ""}`;
}

export function withExitCode(line: string | undefined, exitCode: number | undefined): string {
  if (!exitCode) return line ?? "Failed";
  return line ? `Exit code ${exitCode}: ${line}` : `Exit code ${exitCode}`;
}

export function withoutExitCode(error: string): string {
  return error.replace(/^Exit code \d+: /, "");
}

/** The message of an error that is written as JSON. */
function jsonMessage(text: string): string | undefined {
  if (!/^\s*[{["]/.test(text)) return undefined;
  const field = (name: string): string | undefined =>
    new RegExp(`"${name}": ?"((?:[^"\\\\]|\\\\.){1,2000})"`).exec(text.slice(0, END_LENGTH))?.[1];
  return (field("message") ?? field("error") ?? field("detail"))?.replaceAll("\\n", "\n").replace(/\\(["\\/])/g, "$1");
}

/** For a tool that is no shell, whose whole output is its error. The line is neither redacted nor cut. */
export function errorLine(error: string, exitCode?: number): string {
  const [, field, complaint] = WRONG_FIELD.exec(error.slice(0, END_LENGTH)) ?? [];
  if (complaint) return `Invalid argument \`${field}\`: ${jsonMessage(complaint)}`;
  const lines = new OutputLines(jsonMessage(error) ?? error);
  const code = exitCode || lines.exitCode;
  const isWrapped = /^\s*(?:Traceback|SECURITY NOTICE|<<<)/.test(error);
  const stated = isWrapped || code ? (lines.statedError() ?? lines.tellingLine()) : undefined;
  // After an exit code comes a program's output, and any other line of that may be the user's data.
  const line = stated ?? (code ? undefined : isWrapped ? lines.last() : lines.find(/./));
  return withExitCode(line, code);
}
