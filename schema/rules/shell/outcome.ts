// How a command line ended: a red test or an empty search is the tool's answer, and no failure of the tool.

import type { CallOutcome } from "../../wire/outcomes.ts";
import { COULD_NOT_RUN, OutputLines, RUNNER_FAILED, withExitCode } from "../error-line.ts";
import { isSearch, mainStep, type ShellStep } from "./action.ts";

interface CommandEnd {
  outcome: CallOutcome;
  /** That of the step that went wrong, where the output tells. */
  action: string | undefined;
  /** Neither redacted nor cut. A search that found nothing has none. */
  error?: string;
}

/** From here on an exit code is the shell's or a signal's: timed out, not executable, not found, killed. */
const FIRST_SHELL_CODE = 124;
/** A program that prints no more than this before it fails has printed its error. */
const SHORT_OUTPUT_LINES = 3;
const NOT_FOUND = /command not found|: not found$/;
const UNKNOWN_VALUE = /^Unknown [\w ]+: ["'`]/;
const TIMED_OUT = /^Command timed out/;

/** `exitCode` is undefined for a line that failed with a code that the agent does not tell. */
export function commandEnd(steps: ShellStep[], exitCode: number | undefined, output: string): CommandEnd {
  if (exitCode === 0) return maskedEnd(steps, output) ?? { outcome: "succeeded", action: mainStep(steps)?.action };
  const lines = new OutputLines(output);
  const code = exitCode ?? lines.exitCode;
  const end = (outcome: CallOutcome, step: ShellStep | undefined, line: string | undefined): CommandEnd => ({
    outcome,
    action: step?.action,
    error: withExitCode(line, code),
  });
  const works = steps.filter(({ role }) => role === "check" || role === "work");
  const byShell = code !== undefined && code >= FIRST_SHELL_CODE && code <= 143 && code !== 128;
  const red = works.length > 0 && !byShell && lines.isRed();
  if (red) return end("check_failed", failedStep(works, output), checkLine(lines));

  // What `cat` or `grep` printed is the user's data, whatever words it holds.
  const ranPrograms = works.length > 0 || steps.length === 0;
  const complaint =
    (ranPrograms ? lines.find(COULD_NOT_RUN) : undefined) ?? lines.find(TIMED_OUT) ?? ownComplaint(steps, lines);
  const last = steps.findLast(({ masked, role }) => !masked && role !== "scaffolding");
  const search = works.every(({ masked }) => masked) ? steps.findLast((step) => !step.masked && isSearch(step)) : last;
  const stated = ranPrograms || steps.some(({ program }) => program === "git") ? lines.statedError() : undefined;
  if (!complaint && !stated && (code ?? 1) === 1 && search && isSearch(search)) {
    return { outcome: "check_failed", action: search.action };
  }
  const step = stepNamedIn(complaint ?? stated ?? lines.find(UNKNOWN_VALUE), steps) ?? failedStep(steps, output);
  if (step?.role === "check" && !byShell && !complaint) return end("check_failed", step, checkLine(lines));
  // As in `ls x 2>/dev/null`, which asks whether a file is there.
  if (step?.program === "ls" && !complaint && !stated && code !== undefined)
    return { outcome: "check_failed", action: step.action };
  const printsData = steps.some(({ role }) => role === "viewer");
  const short = !printsData && lines.count <= SHORT_OUTPUT_LINES ? lines.find(/./) : undefined;
  const telling = ranPrograms || lines.count === 1 ? lines.tellingLine() : undefined;
  return end("failed", step, complaint ?? stated ?? telling ?? short);
}

/** The line exited with 0, but through `| tail` or `|| true` that says nothing about its checks. */
function maskedEnd(steps: ShellStep[], output: string): CommandEnd | undefined {
  const checks = steps.filter(({ role, masked }) => masked && role === "check");
  if (checks.length === 0) return undefined;
  const lines = new OutputLines(output);
  const action = failedStep(checks, output)?.action;
  if (lines.isRed()) return { outcome: "check_failed", action, error: checkLine(lines) };
  const runnerFailed = lines.find(RUNNER_FAILED) !== undefined;
  const complaint = lines.find(runnerFailed || lines.count <= SHORT_OUTPUT_LINES ? COULD_NOT_RUN : NOT_FOUND);
  if (complaint)
    return { outcome: "failed", action: stepNamedIn(complaint, steps)?.action ?? action, error: complaint };
  // `grep -n` and a verbose test print lines that look like findings.
  const onlyChecks = steps.every(({ role, action }) => role !== "viewer" && role !== "work" && !/test/.test(action));
  const red = runnerFailed || (onlyChecks && lines.finding() !== undefined);
  return red ? { outcome: "check_failed", action, error: checkLine(lines) } : undefined;
}

function checkLine(lines: OutputLines): string | undefined {
  return (
    lines.finding() ??
    lines.failedTest() ??
    lines.statedError() ??
    lines.tellingLine() ??
    lines.redSummary() ??
    (lines.count <= SHORT_OUTPUT_LINES ? lines.find(/./) : lines.find(RUNNER_FAILED))
  );
}

/** Unix tools and shells start an error with their name. */
function ownComplaint(steps: ShellStep[], lines: OutputLines): string | undefined {
  const names = steps.filter(({ role }) => role !== "check" && role !== "work").map(({ program }) => program);
  const speakers = [...names, "(eval)", "bash", "sh", "zsh", "ugrep"].map((name) => name.replace(/\W/g, "\\$&"));
  return lines.find(new RegExp(`^(?:/\\S+/)?(?:${speakers.join("|")}):(?:\\w+:)* `));
}

/** The step whose program or argument an error names. */
function stepNamedIn(line: string | undefined, steps: ShellStep[]): ShellStep | undefined {
  if (!line) return undefined;
  const names = new Set(
    line
      .slice(0, 200)
      .split(/[\s:'"`]+/)
      .map((word) => word.replace(/^\/(?:usr\/)?bin\/|^u(?=grep)/, "")),
  );
  const named = steps.filter(({ program }) => names.has(program) && (program !== "test" || line.startsWith("test")));
  const [speaker] = line.split(":", 1);
  const spoke = named.filter(({ program }) => program === speaker);
  const candidates = spoke.length > 0 ? spoke : named.filter(({ program }) => program !== "bash" && program !== "sh");
  const byWord = candidates.filter(({ subcommands }) => subcommands.some((word) => names.has(word)));
  const quoted = /["'`]([^"'`\s]{3,200})["'`]/.exec(line)?.[1];
  const byArgument = steps.find(
    ({ role, args }) => role !== "scaffolding" && args.some(({ value }) => value.split(",").includes(quoted ?? "\0")),
  );
  return mainStep(byWord.length > 0 ? byWord : candidates) ?? byArgument;
}

/** Of a chain such as `fmt && lint && test`, the last task that announced itself ran last. */
function failedStep(steps: ShellStep[], output: string): ShellStep | undefined {
  const deciding = steps.filter(({ masked, role }) => !masked && role !== "scaffolding" && role !== "filter");
  const candidates = deciding.length > 0 ? deciding : steps;
  const checks = candidates.filter(({ role }) => role === "check");
  if (checks.length < 2) return mainStep(candidates);
  const announced = checks.findLast(({ subcommands }) => {
    const task = subcommands.at(-1);
    return (
      task && [`[${task}]`, `[${task}:`, `"${task}"`, ` ${task}\n`, ` ${task} /`].some((mark) => output.includes(mark))
    );
  });
  if (announced) return announced;
  const ranTests = new OutputLines(output).failedTest() !== undefined;
  const fitting = checks.filter(({ action }) => /test|spec|jest|mocha/.test(action) === ranTests);
  return fitting.find(({ action }) => !/fmt|format/.test(action)) ?? mainStep(checks);
}
