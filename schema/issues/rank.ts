// The order of issues.
import { sum } from "d3-array";
import type { IssueCause } from "../wire/issue-names.ts";
import type { IssueFacts } from "../wire/issues.ts";
import { CAUSES, ORDINARY_WEIGHT } from "./causes.ts";
import { quietSince, staysRed } from "./recurring.ts";

const FIRST_PLACES = { count: 10, waste: 3 };
/** What can be acted on at once goes ahead of a somewhat commoner issue that cannot. */
const FIX_WEIGHT = 2;
/** Without a fix they are chance: in any work a lint rule is broken, a path guessed or a command stopped now and then. */
const ORDINARY_WITHOUT_FIX: readonly IssueCause[] = [
  "broken_rule",
  "missing_path",
  "refusal",
  "stale_edit",
  "bad_argument",
  "missed_edit",
  "large_file",
];
/** In a project, a failure that has no known way out is mostly one that the agent got round. */
const UNMENDED: { causes: IssueCause[]; weight: number } = {
  causes: ["failure", "check_error", "blocked_commit", "missing_module"],
  weight: 0.5,
};
/** For each session in which the same test is red. */
const STAYS_RED_WEIGHT = 1.5;
/** Of all sessions. */
const MINOR_SHARE = 0.03;
const STOPPED_WEIGHT = 0.2;

function isOrdinary({ cause, project, quotes }: IssueFacts): boolean {
  // A coding agent's crashes are its provider's.
  if (cause === "crash") return project !== null;
  return cause === "steering" ? quotes.length === 0 : ORDINARY_WITHOUT_FIX.includes(cause);
}

function weightOf(issue: IssueFacts): number {
  const { weight } = CAUSES[issue.cause];
  // Each was guessed once, and the next guess will be another.
  if (issue.cause === "bad_option" && issue.commonest.length === 0) return weight / 2;
  if (issue.fix) return weight * FIX_WEIGHT;
  if (isOrdinary(issue)) return ORDINARY_WEIGHT;
  return issue.project !== null && UNMENDED.causes.includes(issue.cause) ? weight * UNMENDED.weight : weight;
}

/** In sessions. Waste that takes a tenth of the bill counts as if it hit a tenth of them. */
function reachOf({ cause, sessions, total_sessions, share, commonest, fix }: IssueFacts): number {
  if (CAUSES[cause].share) return (share ?? 0) * total_sessions;
  // Their fixes help only with the paths and rules that recur.
  const isOfNames = fix !== null && (cause === "missing_path" || cause === "broken_rule");
  return isOfNames ? Math.min(sessions, sum(commonest, (name) => name.sessions) || sessions) : sessions;
}

export function harmOf(issue: IssueFacts): number {
  const harm = Math.max(reachOf(issue) * weightOf(issue), (staysRed(issue)?.sessions ?? 0) * STAYS_RED_WEIGHT);
  return quietSince(issue) ? harm * STOPPED_WEIGHT : harm;
}

/** Among the first ten only because little else goes wrong. */
export function isMinor(issue: IssueFacts): boolean {
  return harmOf(issue) < issue.total_sessions * MINOR_SHARE;
}

export function ranked(issues: readonly IssueFacts[]): IssueFacts[] {
  const byHarm = issues.toSorted((first, second) => harmOf(second) - harmOf(first) || (first.id < second.id ? -1 : 1));
  const laterWaste = new Set(byHarm.filter(({ kind }) => kind === "waste").slice(FIRST_PLACES.waste));
  const first = new Set(byHarm.filter((issue) => !laterWaste.has(issue)).slice(0, FIRST_PLACES.count));
  const rest = byHarm.filter((issue) => !first.has(issue));
  // A short list has no place past the tenth for a fourth waste.
  return first.size < FIRST_PLACES.count ? [...first] : [...first, ...rest];
}
