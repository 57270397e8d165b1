// `issues` and `fix`, which take the list from a server.
import { CAUSES } from "../../../schema/issues/causes.ts";
import { needsAction } from "../../../schema/issues/status.ts";
import { dimensionsIn } from "../../../schema/wire/dimension-names.ts";
import type { DimensionQuery } from "../../../schema/wire/dimensions.ts";
import type { IssueList } from "../../../schema/wire/issues.ts";
import type { DefaultPeriod } from "../../../schema/wire/reports.ts";
import { describeCoverage } from "../../../schema/wording/segments.ts";
import { Api } from "../api.ts";
import type { WindowOptions } from "../options.ts";
import { type OutputOptions, printNote, printResult } from "../output.ts";
import { withProgress } from "../progress.ts";
import { describeIssues, NO_SESSIONS } from "../terminal/issues.ts";
import { currentProject, type FixOptions, undoFixes, writeFixes } from "./fix.ts";
import { withProjectFiles } from "./in-project.ts";
import { isForPrompt } from "./prompt-versions.ts";
import { wholeIds } from "./undo.ts";

export interface IssuesOptions extends OutputOptions, WindowOptions, DimensionQuery {
  agent?: string;
  all?: boolean;
}

function readIssues(api: Api, { days, to, agent, ...options }: IssuesOptions): Promise<IssueList> {
  return api.get("/v1/issues", { days, to, agent, ...dimensionsIn(options), lang: "en" });
}

/** The last 30 days, or if those hold nothing the period that the overview shows. */
async function readLatest<Options extends IssuesOptions>(api: Api, given: Options): Promise<[IssueList, Options]> {
  const list = await readIssues(api, given);
  if (list.sessions > 0 || given.days !== undefined || given.to !== undefined) return [list, given];
  // An agent's key may not ask.
  const period = await api.get<DefaultPeriod>("/v1/period").catch(() => undefined);
  if (!period?.historical) return [list, given];
  const options = { ...given, days: period.days, to: period.to };
  printNote(`The last 30 days hold no session, so this covers the ${period.days} days up to ${period.to}.`);
  return [await readIssues(api, options), options];
}

export async function listIssues(given: IssuesOptions): Promise<void> {
  const [{ issues, sessions, coverage }] = await withProgress("Reading", () => readLatest(new Api(), given));
  const isEmpty = sessions === 0 && issues.length === 0;
  printResult(given, { ...(await withProjectFiles(issues, [currentProject()])), sessions, coverage }, (found) =>
    [...describeCoverage(coverage), isEmpty ? NO_SESSIONS : describeIssues(found, given.all)].join("\n\n"),
  );
}

export async function fixIssues(given: string[], asked: FixOptions & WindowOptions): Promise<void> {
  if (asked.undo) return undoFixes(given, asked);
  const [api, project] = [new Api(), currentProject()];
  const [{ issues: all }, window] = await withProgress("Reading", () => readLatest(api, asked));
  const { issues: own } = await readIssues(api, { ...window, project: project.name });
  // A mark holds for every project, and a rule only for this one.
  const isOnlyHere = (id: string): boolean => all.some((issue) => issue.id === id && issue.project === project.name);
  const shared = own.filter(({ id, cause }) => CAUSES[cause].anyProject && !isOnlyHere(id)).map(({ id }) => id);
  const options = { ...window, unmarked: shared };
  const others = all.filter(({ id }) => !own.some((issue) => issue.id === id));
  if (given.length > 0) {
    const known = [...own, ...others];
    const ids = wholeIds(
      given,
      known.map(({ id }) => id),
      `in the last ${options.days ?? 30} days`,
    );
    return writeFixes(
      project,
      known.filter(({ id }) => ids.includes(id)),
      { ...options, areNamed: true },
      api,
    );
  }
  const leftOut = others
    .filter((issue) => issue.fix && needsAction(issue))
    .map((issue) => {
      const home = isForPrompt(issue)
        ? `the prompt ${issue.fix?.prompt}; name its id to add a version`
        : "no one project; name its id to write it here";
      return {
        id: issue.id,
        title: issue.title,
        reason: `it belongs to ${issue.project === null ? home : `the project ${issue.project}`}`,
      };
    });
  return writeFixes(project, own, { ...options, leftOut }, api);
}
