// An action holds a program and its subcommands, and none of their values. So it may be sent without content.

import { parseShell, type ShellCommand, type ShellWord } from "./parse.ts";
import {
  CHECK_WORD,
  CHECKER_SUITES,
  CHECKERS,
  FILE_READERS,
  GIT_VIEWERS,
  GROUPS,
  LAUNCHERS,
  LEADING_FLAGS,
  SCAFFOLDING,
  SEARCHES,
  TAKES_DATA,
  TASK_RUNNERS,
  VIEWERS,
} from "./programs.ts";

/** From the least to the most likely to be what a line is for. */
const ROLES = ["scaffolding", "filter", "viewer", "work", "check"] as const;

/** One command of a line. */
export interface ShellStep extends ShellCommand {
  subcommands: string[];
  action: string;
  role: (typeof ROLES)[number];
}

const PLAIN_WORD = /^(?=.{1,24}$)[a-z]+(?:[-:_][a-z]+){0,3}$/;
const TASK_NAME = /^(?=.{1,32}$)[a-z]+\d{0,2}[a-z]*(?:[-:_][a-z]+\d{0,2}[a-z]*){0,4}$/;
const MAX_LAUNCHERS = 2;

function afterLeadingFlags(program: string, args: ShellWord[]): ShellWord[] {
  const flags = LEADING_FLAGS.get(program);
  let index = 0;
  for (let flag = args[0]?.value; flags && flag?.startsWith("-"); flag = args[index]?.value) {
    if (flags.has(`${flag}=`)) index += 2;
    else if (flags.has(flag.replace(/=.*/s, "="))) index++;
    else break;
  }
  return args.slice(index);
}

function subcommandsOf(program: string, args: ShellWord[], launchers = 0): string[] {
  const words: string[] = [];
  const shape = TASK_RUNNERS.has(program) || program === "aws" ? TASK_NAME : PLAIN_WORD;
  for (let rest = args; ; ) {
    const [word, ...after] = afterLeadingFlags(program, rest);
    const sofar = [program, ...words].join(" ");
    if (!word?.bare) break;
    if (LAUNCHERS.has(sofar)) {
      const launched = word.value.replace(/(?<=.)@[\w.]+$/, "");
      if (!TASK_NAME.test(launched) || launchers === MAX_LAUNCHERS) break;
      return [...words, launched, ...subcommandsOf(launched, after, launchers + 1)];
    }
    const expected = words.length === 0 ? !TAKES_DATA.has(program) : GROUPS.test(sofar);
    if (!(expected && shape.test(word.value)) && !LAUNCHERS.has(`${sofar} ${word.value}`)) break;
    words.push(word.value);
    rest = after;
  }
  return words.at(-1) === "-m" ? words.slice(0, -1) : words;
}

function roleOf({ program, args, piped, writes }: ShellCommand, subcommands: string[]): ShellStep["role"] {
  if (SCAFFOLDING.has(program)) return writes ? "viewer" : "scaffolding";
  if (VIEWERS.has(program)) return piped ? "filter" : "viewer";
  if (program === "git") return GIT_VIEWERS.has(subcommands[0] ?? "") ? "viewer" : "work";
  const words = [program, ...subcommands];
  if (words.some((word) => CHECKERS.has(word) || CHECKER_SUITES.has(word))) return "check";
  // An interpreter's work is its script's, or that of its own test runner.
  const script = TAKES_DATA.has(program) && subcommands.length === 0 ? (args[0]?.value ?? "") : "";
  const file = /^[\w./-]+$/.test(script) ? script.replace(/^.*\//, "") : "";
  const name = [/\.|^(?:tests?|lint|check|build)$/.test(program) ? program : "", ...subcommands, file].join(" ");
  const isInterpreter = /^(?:bash|node|python\d?|ruby|sh|tsx|zsh)$/.test(program);
  const mayCheck = (isInterpreter || !TAKES_DATA.has(program)) && !/^npm ci$|^gh (?!pr checks)/.test(words.join(" "));
  return mayCheck && CHECK_WORD.test(name) ? "check" : "work";
}

export function shellSteps(line: string): ShellStep[] {
  return parseShell(line).map((command) => {
    const subcommands = subcommandsOf(command.program.replace(/^(python\d)\.\d+$/, "$1"), command.args);
    const action = [command.program, ...subcommands].join(" ");
    return Object.assign(command, { subcommands, action, role: roleOf(command, subcommands) });
  });
}

/** What the line is for: its last check or other work, or else the first thing that it looks at. */
export function mainStep(steps: ShellStep[]): ShellStep | undefined {
  const role = ROLES.findLast((wanted) => steps.some((step) => step.role === wanted));
  const candidates = steps.filter((step) => step.role === role);
  if (role === "viewer" || role === "filter") return candidates[0];
  return (
    candidates.findLast(({ piped, program }) => !piped && program !== "cd" && program !== "rm") ?? candidates.at(-1)
  );
}

export function actionOf(line: string): string | undefined {
  return mainStep(shellSteps(line))?.action;
}

export function isSearch({ program, action }: ShellStep): boolean {
  return SEARCHES.has(program) || /^git (?:check-ignore|config|diff|grep|merge-base)$/.test(action);
}

/** The words of the step that has this action, or else of the main one. Flags come without their values. */
export function commandWords(
  line: string,
  action?: string,
): { program: string; subcommands: string[]; flags: string[] } | undefined {
  const steps = shellSteps(line);
  const step = steps.find((candidate) => candidate.action === action) ?? mainStep(steps);
  const flags = step?.args.flatMap(({ value }) => /^(?:--[a-z][a-z\d-]*|-[a-z]+)(?==|$)/i.exec(value)?.[0] ?? []) ?? [];
  return step && { program: step.program, subcommands: step.subcommands, flags };
}

/** The files that the line prints, as opposed to those that it edits, lists or commits. */
export function filesPrinted(steps: ShellStep[]): string[] {
  return steps.flatMap(({ program, args, writes }) => {
    const values = args.map(({ value }) => value);
    const edits = program === "sed" && values.some((value) => /^(?:-[a-zE]*i|--in-place)/.test(value));
    if (!FILE_READERS.has(program) || writes || edits) return [];
    const operands = values.filter((value) => !/^(?:-|\+?\d+$)/.test(value));
    // The first operand of these two is a script.
    return program === "sed" || program === "awk" ? operands.slice(1) : operands;
  });
}
