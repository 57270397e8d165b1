// How a line of an instruction file bears on an issue: it may be a rule against it, or its cause.
import { CAUSES } from "../../../schema/issues/causes.ts";
import { advisable, checked } from "../../../schema/issues/checked.ts";
import { choreIn } from "../../../schema/issues/chores.ts";
import { NO_SUCH_TASK } from "../../../schema/issues/find/known-errors.ts";
import { stemOf } from "../../../schema/issues/find/worked-next.ts";
import type { Issue } from "../../../schema/wire/issues.ts";
import { type InstructionFile, toBytes } from "./instruction-files.ts";

export interface Line {
  path: string;
  /** From 1. */
  number: number;
  bytes: string;
}

export interface Cause extends Line {
  /** The whole line as it should be, where that is sure. */
  corrected?: string;
}

/** What the agent should not run or open, and what it should in its place. */
interface Mistake {
  wrong: string;
  right?: string;
}

const OF_PATHS: readonly Issue["cause"][] = ["missing_path", "missing_skill_file"];
const WARNS_BEFORE = /\b(?:no|not|never|don\S{1,3}t|avoid|instead of|rather than)\b(?:(?![.;,] ).){0,40}$/i;
const WARNS_AFTER = /^\W*(?:\w+ ){0,2}(?:does not|doesn\S{1,3}t|no longer|not|fails|broken|gone|deprecated|removed)\b/i;
const MAKES_FILE = /\b(?:creates?|writes?|generate[sd]?|saves?|outputs?|if (?:it |there ))\b|\bexists\b/i;

/** Marks the line that `fix` wrote for an issue, whose wording may change with more evidence. */
export function tagOf(id: string): string {
  return `<!-- agentvitals:${id} -->`;
}

/** As a whole command or path: `make check` is not in `make check-types`. */
function patternOf(term: string): RegExp {
  const escaped = toBytes(term).replace(/[^\w\s]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return new RegExp(String.raw`(?<=^|[^\w./-]|(?<![\w.])\./)${escaped}(?![\w/-]|[.:]\w)`, "g");
}

/** What worked next may be just the next step, as `git pull` is after `git push`. Only a sure stand-in is `right`. */
function mistakesOf({ cause, action, error, commonest, worked_next }: Issue): Mistake[] {
  const next = worked_next?.how === "instead" ? worked_next : undefined;
  if (OF_PATHS.includes(cause)) {
    const found = (name: string): string | undefined =>
      next?.tried === name && stemOf(next.worked) === stemOf(name) && checked("file", next.worked)
        ? next.worked
        : undefined;
    return commonest.map(({ name }) => ({ wrong: name, right: found(name) }));
  }
  const right = advisable(next?.worked) && next?.worked;
  const name = commonest[0]?.name;
  if (cause === "missing_command" && name && worked_next?.how !== "first") {
    const [program, ...rest] = right?.split(" ") ?? [];
    const onlyProgramDiffers = [name, ...rest].join(" ") === next?.tried;
    return next && !onlyProgramDiffers ? [{ wrong: next.tried, right }] : [{ wrong: name, right: program }];
  }
  if (cause === "bad_option" && next && name && next.tried.includes(name)) return [{ wrong: next.tried, right }];
  if (cause !== "failure" || action === null) return [];
  if (NO_SUCH_TASK.test(error ?? "")) return [{ wrong: next?.tried ?? action, right }];
  return next ? [{ wrong: next.tried, right: right?.includes(next.tried) ? right : undefined }] : [];
}

export function linesOf({ path, bytes }: InstructionFile): (Line & { isCode: boolean })[] {
  let isCode = false;
  return bytes.split(/\r?\n/).map((line, index) => {
    if (/^\s*(?:```|~~~)/.test(line)) isCode = !isCode;
    return { path, number: index + 1, bytes: line, isCode };
  });
}

/** Where the line names the wrong form, and whether it warns of it there. */
function mentionsIn(line: string, { wrong, right }: Mistake): { index: number; warns: boolean }[] {
  // `pytest` inside `uv run pytest` is right already.
  const masked = right?.includes(wrong) ? line.replace(patternOf(right), (found) => "_".repeat(found.length)) : line;
  return [...masked.matchAll(patternOf(wrong))].map(({ index, 0: found }) => ({
    index,
    warns: WARNS_BEFORE.test(line.slice(0, index)) || WARNS_AFTER.test(line.slice(index + found.length)),
  }));
}

/** The line that `fix` wrote, or its text as someone pasted it. */
export function isOwnRule(line: string, { id, fix }: Issue): boolean {
  return line.includes(tagOf(id)) || (fix !== null && line.includes(toBytes(fix.text)));
}

/** Our own, or else the same request or a warning in someone's own words. */
export function findRule(files: readonly InstructionFile[], issue: Issue): Line | undefined {
  const mistakes = mistakesOf(issue);
  const warnsOf = (line: string, mistake: Mistake): boolean => mentionsIn(line, mistake).some(({ warns }) => warns);
  const lines = files.flatMap(linesOf);
  return (
    lines.find(({ bytes }) => isOwnRule(bytes, issue)) ??
    lines.find(({ bytes }) => issue.cause === "reminder" && issue.fix && choreIn(bytes)?.line === issue.fix.text) ??
    // Of several missing files, a warning of one leaves the others.
    (mistakes.length === 1 ? lines.find(({ bytes }) => warnsOf(bytes, mistakes[0] as Mistake)) : undefined)
  );
}

/** The lines that tell the agent to run the command that fails, or to open the file that is missing. */
export function findCauses(files: readonly InstructionFile[], issue: Issue): Cause[] {
  const mistakes = mistakesOf(issue);
  const isPath = OF_PATHS.includes(issue.cause);
  if (mistakes.length === 0) return [];
  return files.flatMap(linesOf).flatMap(({ isCode, ...line }) => {
    if (line.bytes.includes("<!-- agentvitals:") || (isPath && MAKES_FILE.test(line.bytes))) return [];
    let [corrected, isCause] = [line.bytes, false];
    for (const mistake of mistakes) {
      const { wrong, right } = mistake;
      const mentions = mentionsIn(corrected, mistake);
      // One word, such as `python`, is a command only where it starts one.
      const told = mentions.filter(({ index }) => {
        const lead = corrected.slice(0, index);
        const startsCommand = isCode ? /(?:^|[$|;&])\s*$/.test(lead) : lead.endsWith("`");
        return isPath || wrong.includes(" ") || startsCommand;
      });
      if (told.length === 0 || mentions.some(({ warns }) => warns)) continue;
      isCause = true;
      if (!right || patternOf(right).test(corrected)) continue;
      for (const { index } of told.toReversed()) {
        corrected = corrected.slice(0, index) + right + corrected.slice(index + toBytes(wrong).length);
      }
    }
    return isCause ? { ...line, ...(corrected !== line.bytes && { corrected }) } : [];
  });
}

/** Whether a line that was added or removed names the issue's command, file or lint rule. */
export function isAbout(line: string, issue: Issue): boolean {
  // A habit of the agent shows in any command, such as `cd`.
  const terms = [
    CAUSES[issue.cause].anyProject ? null : issue.action,
    issue.worked_next?.tried,
    ...issue.commonest.map(({ name }) => name),
  ];
  return terms.some((term) => term && patternOf(term).test(line));
}
