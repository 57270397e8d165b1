// The issues in the files on this machine. Nothing leaves it but the runs that `--model` sends to the model.
import { existsSync } from "node:fs";
import type { Worker } from "node:worker_threads";
import { findEndpoints, NO_MODEL } from "../../../optimizer/model.ts";
import { dayOf } from "../../../schema/plain/days.ts";
import type { Issue, IssueList } from "../../../schema/wire/issues.ts";
import type { JobResult } from "../../../schema/wire/jobs.ts";
import { LIMITS } from "../../../schema/wire/limits.ts";
import type { DefaultPeriod, Report } from "../../../schema/wire/reports.ts";
import { countOf, oneLine } from "../../../schema/wording/format.ts";
import { describeVerdict } from "../../../schema/wording/verdict.ts";
import { type Project, Projects } from "../../agents/transcripts/projects.ts";
import type { Api } from "../api.ts";
import { CliError } from "../errors.ts";
import { currentProject, type FixOptions, undoFixes, writeFixes } from "../fixes/fix.ts";
import { type LocalIssues, withProjectFiles } from "../fixes/in-project.ts";
import { type SurveyedPlaces, surveyPlaces } from "../import/places.ts";
import type { ImportOptions } from "../import/reader.ts";
import { describeFiles, describeProblems } from "../import/summary.ts";
import { holdsTranscripts, type SourceFile } from "../import/survey.ts";
import { printNote, printResult } from "../output.ts";
import { withProgress } from "../progress.ts";
import { describeIssues } from "../terminal/issues.ts";
import { TranscriptIssues } from "./transcripts.ts";
import { secondThreadFor } from "./two-threads.ts";

export interface CheckupOptions extends FixOptions, ImportOptions {
  days?: number;
  all?: boolean;
  html?: string;
  fix?: boolean;
  model?: boolean;
  project?: string;
}

async function daysWithData(api: Api): Promise<number> {
  const { first_day } = await api.get<DefaultPeriod>("/v1/period");
  const past = first_day ? dayOf(Date.now()) - dayOf(Date.parse(first_day)) : 0;
  return Math.min(Math.max(past, 0) + 1, LIMITS.windowDays);
}

/** The current one first, then those in which the newest sessions began. */
function projectsOnDisk(files: readonly SourceFile[]): Project[] {
  const newest = files.toSorted((first, second) => second.stats.mtimeMs - first.stats.mtimeMs);
  const folders = new Set(newest.flatMap(({ source }) => (source.kind === "json" && source.folder) || []));
  const present = [...folders].filter((folder) => existsSync(folder));
  const projects = new Projects();
  return [currentProject(), ...present.map((folder) => projects.of(folder))].filter(({ root }) => existsSync(root));
}

async function haveModelRead(api: Api): Promise<void> {
  const { counts } = await withProgress("The model is reading runs", () =>
    api.post<JobResult>("/v1/jobs/diagnose", {}),
  );
  printNote(`The model read ${countOf(counts.runs_read ?? 0, "run")}.`);
}

/** The rest of the report, and files that are no transcripts, need the Worker. It runs only for this command. */
async function throughServer(
  places: SurveyedPlaces,
  options: CheckupOptions,
  projects: readonly Project[],
  local?: TranscriptIssues,
): Promise<Report & LocalIssues> {
  const listed = async (api: Api): Promise<Issue[]> => {
    const query = { days: options.days ?? LIMITS.windowDays, project: options.project };
    return local ? local.list(places.skills) : (await api.get<IssueList>("/v1/issues", query)).issues;
  };
  const giveReport = async (api: Api): Promise<Report & LocalIssues> => {
    if (options.model) await haveModelRead(api);
    const { issues, edits } = await withProjectFiles(await listed(api), projects);
    const days = options.days ?? (await daysWithData(api));
    const served = {
      ...(await api.get<Report>("/v1/reports/latest.json", { days, project: options.project })),
      issues,
    };
    const report = { ...served, verdict: describeVerdict(served) };
    if (options.html !== undefined) {
      const { writeHtmlReport } = await import("../publish/html-report.ts");
      const { file } = await writeHtmlReport(api, options.html, { complete: true, report });
      printNote(`Wrote ${oneLine(file)}. It quotes errors and your own words.`);
    }
    return { ...report, edits };
  };
  const { withServerOf } = await import("../import/from-files.ts");
  if (!local) return withServerOf(places, { ...options, content: true }, giveReport);
  return withServerOf(places, local.options, giveReport, (server) => local.onTheWayTo(server));
}

export async function checkup(paths: string[], given: CheckupOptions): Promise<void> {
  if (given.undo) return undoFixes([], given);
  if (!given.fix && (given.dryRun || given.yes)) throw new CliError("--dry-run and --yes go with --fix.");
  if (given.model && !findEndpoints(process.env)) throw new CliError(NO_MODEL);
  const project = given.fix ? { ...currentProject(), ...(given.project && { name: given.project }) } : undefined;
  const options = { ...given, project: project?.name ?? given.project };
  const needsServer = given.model || (given.json && !project) || given.html !== undefined;
  let thread: Worker | undefined;
  const places = await surveyPlaces(paths, options, (files) => {
    thread = needsServer ? undefined : secondThreadFor(files);
  });
  const { readable, summary } = places;
  const areTranscripts = readable.length > 0 && readable.every(({ source }) => holdsTranscripts(source));
  const local = areTranscripts && !given.model ? new TranscriptIssues(options) : undefined;
  const projects = project ? [] : projectsOnDisk(readable);
  if (needsServer || !local) {
    const report = await throughServer(places, options, projects, local);
    if (project) return writeFixes(project, report.issues, options);
    return printResult(options, report, () => describeIssues(report, options.all));
  }
  await local.read(places, thread);
  const issues = await local.list(places.skills);
  for (const line of describeProblems(summary.problems)) printNote(line);
  printNote(`Read ${describeFiles(summary)}.`);
  const whyEmpty = local.whyEmpty();
  if (whyEmpty && !given.json) return printResult(options, {}, () => whyEmpty);
  if (project) return writeFixes(project, issues, options);
  printResult(options, await withProjectFiles(issues, projects), (found) => describeIssues(found, options.all));
}
