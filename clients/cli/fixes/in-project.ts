// What a project's own files add to its issues: the line behind one, the rule against one, and what each edit did.
import { realpathSync, statSync } from "node:fs";
import { type Comparison, compareAround } from "../../../schema/issues/proof.ts";
import { byStatus, type Change, withProof } from "../../../schema/issues/status.ts";
import { dayOf, dayToDate, toTimestamp } from "../../../schema/plain/days.ts";
import { groupBy } from "../../../schema/plain/group-by.ts";
import type { Issue } from "../../../schema/wire/issues.ts";
import { presentIssue } from "../../../schema/wording/issues.ts";
import type { Project } from "../../agents/transcripts/projects.ts";
import { committedAt, type Edit, editsOf } from "./edits.ts";
import { findHookLines } from "./hook-lines.ts";
import { type InstructionFile, instructionFilesOf, shownPath, toText } from "./instruction-files.ts";
import { readJournal } from "./journal.ts";
import { type Cause, findCauses, findRule, isAbout, isOwnRule, type Line } from "./lines.ts";

export interface ShownLine {
  file: string;
  line: number;
  text: string;
}

type ShownCause = ShownLine & { correction: string | null };

export interface LocalIssue extends Issue {
  caused_by?: ShownCause[];
  rule?: ShownLine | null;
}

/** The edits of one day, by the issue on which they show most clearly. */
export interface JudgedEdit extends Comparison {
  project: string;
  files: string[];
  day: string;
  issue: Pick<Issue, "id" | "title">;
  returned: boolean;
}

export interface LocalIssues {
  issues: LocalIssue[];
  edits: JudgedEdit[];
}

/** Each more issue that an edit is tested on is one more chance of a false verdict. */
const JUDGED = { issues: 5, days: 5 };
const CLEAREST_FIRST: Comparison["verdict"][] = ["worse", "helped", "no_change", "too_early"];

export function skillsNamedIn(issues: readonly Issue[]): string[] {
  return issues.flatMap(({ fix, subject }) => fix?.skill ?? subject ?? []);
}

export function showLine(root: string, { path, number, bytes }: Line): ShownLine {
  return { file: shownPath(root, path), line: number, text: toText(bytes).trim() };
}

function showCause(root: string, cause: Cause): ShownCause {
  return {
    ...showLine(root, cause),
    correction: cause.corrected === undefined ? null : toText(cause.corrected).trim(),
  };
}

function hookCauses(root: string, issue: Issue): ShownCause[] {
  return findHookLines(root, issue).map((line) => showCause(root, line));
}

/** A file's own date need not be that of a warning in it, so then it counts as a plain edit. */
async function dateRule(root: string, issue: Issue, rule: Line): Promise<Pick<Change, "change"> & Omit<Edit, "lines">> {
  const batch = readJournal().findLast((one) => one.root === root && one.fixes.some(({ id }) => id === issue.id));
  const time = batch?.time ?? (await committedAt(rule));
  const change = time !== undefined || isOwnRule(rule.bytes, issue) ? "rule" : "edit";
  return { change, path: rule.path, time: time ?? statSync(rule.path).mtimeMs };
}

async function withFiles(root: string, files: InstructionFile[], edits: Edit[], issue: Issue): Promise<LocalIssue> {
  const [skill] = skillsNamedIn([issue]);
  const ownSkill = files.find((file) => file.skill !== undefined && file.skill === skill);
  const rule = findRule(
    files.filter((file) => file.skill === undefined || file === ownSkill),
    issue,
  );
  const caused_by = [...findCauses(files, issue).map((cause) => showCause(root, cause)), ...hookCauses(root, issue)];
  const located = { ...issue, caused_by, rule: rule ? showLine(root, rule) : null };
  // A person's mark says more than a file.
  if (issue.status === "ignored" || (issue.proof && issue.proof.change !== "edit")) return located;

  const edit = edits.find(({ path, lines }) => path === ownSkill?.path || lines.some((line) => isAbout(line, issue)));
  const changes = [rule && (await dateRule(root, issue, rule)), edit && { change: "edit" as const, ...edit }];
  // What was there before the issue began has no "before".
  const found = changes.find((change) => change && change.time > Date.parse(issue.first_seen));
  if (!found) return located;
  const change = { change: found.change, file: shownPath(root, found.path), time: toTimestamp(found.time) };
  return { ...located, ...presentIssue(withProof({ ...issue, status: "open" }, change)) };
}

/** An edit answers only for the days up to the next one. */
function judgeEdits({ name, root }: Project, edits: readonly Edit[], issues: readonly Issue[]): JudgedEdit[] {
  const tested = issues.filter(({ kind }) => kind !== "waste" && kind !== "unused").slice(0, JUDGED.issues);
  const days = [...groupBy(edits, ({ time }) => dayToDate(dayOf(time)))];
  return days.slice(0, JUDGED.days).flatMap(([day, ofDay], index) => {
    const next = days[index - 1]?.[0];
    const [clearest] = tested
      .map(({ id, title, daily }) => {
        const comparison = compareAround(
          daily.filter((one) => !next || one.day < next),
          day,
        );
        return { issue: { id, title }, ...comparison };
      })
      .sort((first, second) => CLEAREST_FIRST.indexOf(first.verdict) - CLEAREST_FIRST.indexOf(second.verdict));
    const files = [...new Set(ofDay.map(({ path }) => shownPath(root, path)))];
    return clearest && clearest.before.total > 0 ? { project: name, files, day, ...clearest } : [];
  });
}

async function inProject(project: Project, issues: readonly Issue[]): Promise<LocalIssues> {
  const root = realpathSync(project.root);
  const files = instructionFilesOf(root, skillsNamedIn(issues));
  const since = Math.min(...issues.map(({ daily }) => Date.parse(daily[0]?.day ?? "") || Date.now()));
  const edits = await editsOf(root, files, since);
  const local = await Promise.all(issues.map((issue) => withFiles(root, files, edits, issue)));
  const isTold = ({ issue, day }: JudgedEdit): boolean =>
    local.some(({ id, proof }) => id === issue.id && proof?.time.startsWith(day));
  return { issues: local, edits: judgeEdits({ ...project, root }, edits, issues).filter((edit) => !isTold(edit)) };
}

/** Only projects that are on this machine, and have issues, are looked at. */
export async function withProjectFiles(issues: readonly Issue[], projects: readonly Project[]): Promise<LocalIssues> {
  const found = await Promise.all(
    [...groupBy(issues, ({ project }) => project)].flatMap(([name, ofProject]) => {
      const project = projects.find((one) => one.name === name);
      return project ? inProject(project, ofProject) : [];
    }),
  );
  const local = new Map(found.flatMap((one) => one.issues).map((issue) => [issue.id, issue]));
  // The person's own hooks run in every project.
  const withHook = (issue: Issue): LocalIssue => {
    const caused_by = projects[0] ? hookCauses(projects[0].root, issue) : [];
    return caused_by.length > 0 ? { ...issue, caused_by } : issue;
  };
  return {
    issues: byStatus(issues.map((issue) => local.get(issue.id) ?? withHook(issue))),
    edits: found.flatMap(({ edits }) => edits),
  };
}
