// Which fixes go where, and why the others are left out.

import { existsSync, lstatSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { instructionFile } from "../../../schema/issues/fixes/fix-for.ts";
import { hasUselessRule } from "../../../schema/issues/status.ts";
import type { Issue, IssueFix } from "../../../schema/wire/issues.ts";
import type { Project } from "../../agents/transcripts/projects.ts";
import { isInside } from "../files.ts";
import { Drafts } from "./drafts.ts";
import { showLine, skillsNamedIn } from "./in-project.ts";
import {
  holdsOnlyImports,
  type InstructionFile,
  instructionFilesOf,
  readInstructions,
  shownPath,
  withImports,
} from "./instruction-files.ts";
import type { WrittenFix } from "./journal.ts";
import { findCauses, findRule } from "./lines.ts";

export interface LeftOut {
  id: string;
  title: string;
  reason: string;
}

export interface Plan {
  drafts: Drafts;
  fixes: WrittenFix[];
  leftOut: LeftOut[];
}

/** Every rule is read in every request, so the rarer issues get one only when they are named. */
const FIRST_PLACES = 10;
/** About 150 lines, which nobody reads in pieces. */
const ONE_READ_BYTES = 5_000;
const FILE_NAMES = ["CLAUDE.md", "AGENTS.md", "GEMINI.md"];

/** The file to write to, then those that the agent reads with it; or why there is none. */
function targetOf(root: string, files: InstructionFile[], issue: Issue, fix: IssueFix): InstructionFile[] | string {
  const skill = files.find((file) => file.skill !== undefined && file.skill === fix.skill);
  if (skill) return basename(skill.path) === "SKILL.md" ? [skill] : "its SKILL.md is a link to another kind of file";
  const name = fix.skill === null ? fix.file : instructionFile(issue);
  if (name === null || !FILE_NAMES.includes(name)) return `copy this line into the agent's prompt: ${fix.text}`;
  const nested = join(root, ".claude", name);
  const path = name === "CLAUDE.md" && !existsSync(join(root, name)) && existsSync(nested) ? nested : join(root, name);
  if (!lstatSync(path, { throwIfNoEntry: false })) return [{ path, bytes: "" }];
  const file = readInstructions(path);
  if (!file) return `${name} cannot be read as UTF-8 text of under 1 MB`;
  if (!isInside(root, file.path)) return `${name} is a link to a file outside this project`;
  if (!/\.(?:md|mdc|txt)$|rules$/i.test(file.path)) return `${name} is a link to a file that holds no instructions`;
  const read = withImports(root, file);
  // Whoever keeps only `@AGENTS.md` in CLAUDE.md wants all instructions there.
  return holdsOnlyImports(file) && read.length > 1 ? read.slice(1) : read;
}

/** A file that was large has been split since, or one that was missing is there now. */
function isOutdated({ cause, commonest, fix }: Issue, root: string): boolean {
  const named = commonest.filter(({ name }) => fix?.text.includes(`\`${name}\``));
  const sizes = named
    .map(({ name }) => join(root, name))
    .map((path) => (existsSync(path) ? statSync(path).size : undefined));
  if (cause === "missing_path") return sizes.length > 0 && sizes.every((size) => size !== undefined);
  return (cause === "reread" || cause === "large_file") && sizes.some((size = 0) => size < ONE_READ_BYTES);
}

function reasonToSkip(issue: Issue, project: Project, place: number, isNamed: boolean): string | undefined {
  if (issue.project !== null && issue.project !== project.name) return `it belongs to the project ${issue.project}`;
  if (isNamed) return undefined;
  if (issue.status === "fixed" && issue.proof?.verdict === "too_early") return "its fix is waiting for a verdict";
  if (issue.status === "ignored" || issue.status === "fixed") return `it is ${issue.status}`;
  if (isOutdated(issue, project.root))
    return "the files that its line names have changed since; name its id to write it";
  return place < FIRST_PLACES ? undefined : `it is not among the first ${FIRST_PLACES}; name its id to write it`;
}

/** `project.root` has its links followed. */
export function planFixes(project: Project, issues: readonly Issue[], areNamed: boolean): Plan {
  const { root } = project;
  const files = instructionFilesOf(root, skillsNamedIn(issues));
  const plan: Plan = { drafts: new Drafts(), fixes: [], leftOut: [] };
  const drafted = (file: InstructionFile): InstructionFile => ({ ...file, bytes: plan.drafts.bytes(file.path) ?? "" });

  // Fixed issues are listed last, but keep their places, or each run of `fix` would write ten more rules.
  const taken = issues.filter(({ status }) => status === "fixed").length;
  for (const [place, issue] of issues.entries()) {
    const { id, title, fix } = issue;
    const leaveOut = (reason: string): void => void plan.leftOut.push({ id, title, reason });
    const skipped = reasonToSkip(issue, project, taken + place, areNamed);
    if (skipped) {
      if (fix || areNamed) leaveOut(skipped);
      continue;
    }

    const corrections: WrittenFix["corrections"] = [];
    for (const { corrected: to, ...cause } of findCauses(files.map(drafted), issue)) {
      const { path, bytes: from } = cause;
      const { file, line, text } = showLine(root, cause);
      const mayWrite = isInside(root, path) || basename(path) === "SKILL.md";
      if (to !== undefined && mayWrite && plan.drafts.replaceLine(path, from, to)) corrections.push({ path, from, to });
      else leaveOut(`${file}:${line} leads to it, and has to be corrected by hand: ${text}`);
    }

    const target = fix ? targetOf(root, files, issue, fix) : "nothing concrete is known that a rule could say";
    const rule = typeof target === "string" ? undefined : findRule(target.map(drafted), issue);
    const path = typeof target === "string" || rule ? undefined : target[0]?.path;
    if (typeof target === "string") leaveOut(target);
    if (rule) {
      const removal = hasUselessRule(issue) ? `, and it does not help: remove it with fix --undo ${id}` : "";
      leaveOut(`${shownPath(root, rule.path)}:${rule.number} has a rule for it already${removal}`);
    }
    if (fix && path) plan.drafts.addRule(path, id, fix.text);
    const written = path ?? corrections[0]?.path;
    if (written) plan.fixes.push({ id, path: written, corrections });
  }
  return plan;
}
