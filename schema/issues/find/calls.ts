// Calls that failed, and checks that were red.
import { causeOf } from "../../rules/error-cause.ts";
import { TEST_TIMED_OUT, withoutExitCode } from "../../rules/error-line.ts";
import { brokenRule } from "../../rules/lint-rules.ts";
import type { IssueCause } from "../../wire/issue-names.ts";
import { MOST_FLAGS } from "../gist.ts";
import { isLook } from "../looks.ts";
import { troubleOfAnyCommand } from "../well-known.ts";
import type { Work, WorkCall } from "../work.ts";
import { checkOf, isCodingWork, programOf } from "./actions.ts";
import { answeredAfter } from "./course.ts";
import { missedEdit, missingPath, staleEdit, unreadEdit } from "./files.ts";
import { failedTest, formatterFor, type KnownError, knownError, OUT_OF_PLACE, SHUT_IN } from "./known-errors.ts";
import { type Trouble, wastedCall } from "./trouble.ts";
import { commandThatWorked, repairThatWorked, workedOutside } from "./worked-next.ts";

const UNKNOWN_SKILL = /unknown skill|skill .*not found|no such skill/i;
/** Whatever else a failed commit says is a hook's doing. */
const GIT_OWN_ERROR = /\b(?:fatal|pathspec|nothing (?:added )?to commit|no changes|gpg|on branch)\b|^Exit code \d+$/i;
/** A failed assertion or a fault at some line is about the change in hand. A missing variable or a time-out comes back. */
const OF_THE_CHANGE =
  /assert|expect|were emitted|\bfail(?:ed|ing)?\b|[✕✗●]|\.\w+[:(]\d+|^(?:Exit code \d+|\d+ errors?)$/i;
/** A compiler's codes name kinds of slip, where a linter's name habits. */
const TYPE_ERROR = /^(?:TS|E0)\d|^typecheck$/;
const GO_COMPILER =
  /\.go:\d+:\d+: (?:undefined|cannot use|not enough arg|too many arg|declared and not|".*" imported and)/;
const POSITION = /:\d+:\d+|\(\d+,\d+\)/;
/** What follows is mostly the file or the lines that it is about. */
const CHECK_ERROR_LENGTH = 32;
const OF_THE_SET_UP: readonly IssueCause[] = ["missing_module", "stale_build", "old_node", "missing_variable"];
const SETS_UP = / (?:install|i|ci|sync|build|compile|generate|codegen)$/;
const FORMATS = /[ :](?:fix|fmt|format|write)$/;
const RELATIVE_PATH = /[\w.@-]+(?:\/[\w.@-]+)+/g;

/** The same for errors that differ only in ids, numbers, paths and values. */
export function templateOf(error: string | null): string {
  return (error && causeOf(error)?.replace(RELATIVE_PATH, "…")) ?? "";
}

function knownTrouble({ calls }: Work, index: number, { cause, word }: KnownError): Trouble | undefined {
  const call = calls[index] as WorkCall;
  switch (cause) {
    case "missing_command":
      return { cause, key: word, clue: { name: word, next: commandThatWorked(calls, index) } };
    case "stale_build":
    case "missing_module": {
      // Python outside the project's environment lacks a different package each time, however it is started.
      const key = /No module named/.test(call.error ?? "") ? "python" : word;
      const next = repairThatWorked(calls, index, SETS_UP) ?? commandThatWorked(calls, index);
      return { cause, key, clue: { name: word, next } };
    }
    case "missing_variable":
      return { cause, key: word, clue: { name: word } };
    case "missing_tool":
    case "ignored_path":
      return { cause, clue: { name: word } };
    // An agent that guesses at a program's options guesses at new ones each time.
    case "bad_option": {
      const flag = call.form?.split(" ").find((part) => part.replace(/^-+/, "") === word && part.startsWith("-"));
      const name = flag ?? (word?.length === 1 ? `-${word}` : word);
      return { cause, key: programOf(call), clue: { name, next: commandThatWorked(calls, index) } };
    }
    case "bad_argument":
      return { cause, key: call.name, clue: { name: word } };
    case "lost_connection":
      return { cause, key: programOf(call), clue: {} };
    case "missing_path":
      return missingPath(calls, index, word);
    case "unread_edit":
      return unreadEdit(calls, index);
    case "missed_edit":
      return missedEdit(calls, index);
    case "stale_edit":
      return staleEdit(calls, index);
    default:
      return { cause, clue: { name: call.file } };
  }
}

function redCheck(work: Work, index: number): Trouble | undefined {
  const { action, name, error } = work.calls[index] as WorkCall;
  const formatter = formatterFor(error);
  if (formatter) {
    const next = repairThatWorked(work.calls, index, FORMATS);
    return { cause: "unformatted", key: formatter, clue: { name: action ?? name, next } };
  }
  const known = error ? knownError(error) : undefined;
  if (known && OF_THE_SET_UP.includes(known.cause)) return knownTrouble(work, index, known);

  const rule = error ? brokenRule(error) : undefined;
  // A script such as `npm test` may run the compiler and the linter too, and their findings stay theirs.
  if (error && (rule ? TYPE_ERROR.test(rule) : GO_COMPILER.test(error))) {
    return { cause: "type_error", clue: { name: withoutExitCode(error).replace(POSITION, "") } };
  }
  const limit = TEST_TIMED_OUT.exec(error ?? "")?.[0];
  if (error && limit) return { cause: "slow_test", clue: { name: failedTest(error), error: limit } };
  const check = checkOf(action ?? name);
  if (rule) return { cause: "broken_rule", key: check === "types" ? check : undefined, clue: { name: rule } };
  if (action === "git commit")
    return { cause: "blocked_commit", clue: { name: error ? failedTest(error) : undefined } };
  if (error === null || OF_THE_CHANGE.test(error)) {
    const test = error && check !== "lint" ? failedTest(error) : undefined;
    return { cause: "red_check", key: test ? "test" : check, clue: { name: test } };
  }
  const key = `${check} ${withoutExitCode(templateOf(error)).slice(0, CHECK_ERROR_LENGTH)}`;
  return { cause: "check_error", key, clue: { next: repairThatWorked(work.calls, index, SETS_UP) } };
}

const INTERPRETER = /^(?:python[\d.]*|node|bash|sh|uv run)$/;

/** An option that the command line does not hold came from a file of settings. One of a script is not its interpreter's. */
function isAnothersOption({ form, action }: WorkCall, option: string | undefined): boolean {
  const flags: string[] = form?.match(/(?<= )-\S+/g) ?? [];
  const isWhole = flags.length > 0 && flags.length < MOST_FLAGS;
  return INTERPRETER.test(action ?? "") || (isWhole && option?.startsWith("-") === true && !flags.includes(option));
}

function appliesTo(work: Work, call: WorkCall, { cause, word }: KnownError): boolean {
  if (cause === "bad_option") return call.action !== null && !isAnothersOption(call, word);
  if (call.action !== null || cause === "missing_tool") return true;
  // Otherwise these words come from someone's own tool, whose name says more than they do.
  return isCodingWork(work) && (cause === "bad_argument" || !call.name.startsWith("mcp__"));
}

function troubleOf(work: Work, index: number): Trouble | undefined {
  const call = work.calls[index] as WorkCall;
  const { name, action, outcome, error } = call;
  if (call.kind === "skill" && error && UNKNOWN_SKILL.test(error))
    return { cause: "missing_skill", key: name, clue: {} };
  const isShutIn = /codex/i.test(work.agent) && action !== null && !call.unsandboxed && SHUT_IN.test(error ?? "");
  if (isShutIn || (error && workedOutside(work.calls, index)))
    return { cause: "sandboxed", key: programOf(call), clue: {} };
  if (call.strayed && OUT_OF_PLACE.test(error ?? "")) return { cause: "wrong_folder", clue: {} };
  // A search that finds nothing has done its job.
  if (outcome === "check_failed") return action === null || isLook(call) ? undefined : redCheck(work, index);
  // A skill's outcome is inferred from the commands under it, which are counted themselves.
  if (call.inferred) return undefined;

  const known = error ? knownError(error) : undefined;
  if (action === "git commit" && error !== null && !GIT_OWN_ERROR.test(error) && !known) return redCheck(work, index);
  if (known && appliesTo(work, call, known)) return knownTrouble(work, index, known);
  if (action !== null && (isLook(call) || error === null)) return undefined;
  return {
    cause: "failure",
    key: (action && troubleOfAnyCommand(error)) || `${action ?? name} ${templateOf(error)}`,
    clue: {
      next: action === null ? undefined : commandThatWorked(work.calls, index),
      answered: answeredAfter(work, index) || undefined,
    },
  };
}

/** The call counts once, and each rule that it found broken gets a vote. */
function otherRules({ name: subject, action, rules }: WorkCall, { cause, key, clue }: Trouble): Trouble[] {
  const others = cause === "broken_rule" ? rules?.split(" ").filter((rule) => rule !== clue.name) : undefined;
  return (others ?? []).map((name) => ({ cause, key, calls: 0, clue: { subject, action: action ?? undefined, name } }));
}

export function findCallTrouble(work: Work): Trouble[] {
  const troubles: Trouble[] = [];
  let under: string | undefined;
  for (const [index, call] of work.calls.entries()) {
    const wentWrong = call.outcome === "failed" || call.outcome === "check_failed";
    const trouble = wentWrong ? troubleOf(work, index) : undefined;
    if (trouble)
      troubles.push(
        wastedCall(work, call, { ...trouble, clue: { ...trouble.clue, under } }),
        ...otherRules(call, trouble),
      );
    if (call.kind === "skill" && trouble?.cause !== "missing_skill") under = call.name;
  }
  return troubles;
}
