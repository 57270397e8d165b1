// Which causes are issues, and in what order.
import { sum } from "d3-array";
import { HOUR_MS } from "../plain/days.ts";
import type { IssueCause } from "../wire/issue-names.ts";
import type { IssueFacts } from "../wire/issues.ts";
import { CAUSES, ORDINARY_WEIGHT } from "./causes.ts";
import type { Evidence, IssueTally } from "./evidence.ts";
import { activityAround, factsOf } from "./facts.ts";
import { fixFor } from "./fixes/fix-for.ts";
import { MOST_ISSUES } from "./limits.ts";
import { isBeyondOneTask, quietSince, staysRed } from "./recurring.ts";
import { listedIn, tallyOfInstalled, withUnused } from "./unused.ts";

/** Of the bill or of the time, for waste. */
const LEAST_SHARE = 0.005;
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
const STAYS_RED_WEIGHT = 1.5;
const MINOR_SHARE = 0.03;
const STOPPED_WEIGHT = 0.2;

/** Among very many sessions twice is chance. Among very few, it is enough that it comes back in one. */
function recurs({ kind, cause, sessions, total_sessions, runs, calls }: IssueFacts): boolean {
  if (kind === "waste" || kind === "unused") return calls >= 2 || sessions >= 3;
  if (total_sessions <= 3 || cause === "model_claim") return runs >= 2;
  return sessions >= Math.max(cause === "refusal" ? 3 : 2, Math.min(10, total_sessions / 200));
}

function isWorthListing(facts: IssueFacts, evidence: Evidence, offered: ReadonlySet<string>): boolean {
  const uses = evidence.uses.get(facts.subject ?? "") ?? 0;
  switch (facts.cause) {
    // A skill that the agent is not shown is meant to be typed.
    case "typed_skill":
      return facts.sessions >= 3 && uses <= facts.calls && offered.has(facts.subject ?? "");
    // People cut in on about one turn in ten, whatever it follows.
    case "rejected_skill":
      return facts.runs >= uses / 3;
    // Sessions that run side by side are told the same.
    case "reminder":
      return (
        isBeyondOneTask(facts.sessions, facts) && Date.parse(facts.last_seen) - Date.parse(facts.first_seen) >= HOUR_MS
      );
    // An agent that almost never has an answer does not send it.
    case "no_answer":
      return facts.sessions < 0.8 * facts.total_sessions;
    // One slow call may have been a first build, or a wait for the person.
    case "slow_action":
      return facts.calls >= 3 && (facts.share ?? 1) >= LEAST_SHARE;
    case "unused_skills":
    case "unused_servers":
      return facts.names.length > 0;
    default:
      return (facts.share ?? 1) >= LEAST_SHARE;
  }
}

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

function ranked(issues: readonly IssueFacts[]): IssueFacts[] {
  const byHarm = issues.toSorted((first, second) => harmOf(second) - harmOf(first) || (first.id < second.id ? -1 : 1));
  const laterWaste = new Set(byHarm.filter(({ kind }) => kind === "waste").slice(FIRST_PLACES.waste));
  const first = new Set(byHarm.filter((issue) => !laterWaste.has(issue)).slice(0, FIRST_PLACES.count));
  const rest = byHarm.filter((issue) => !first.has(issue));
  // A short list has no place past the tenth for a fourth waste.
  return first.size < FIRST_PLACES.count ? [...first] : [...first, ...rest];
}

export function listIssues(evidence: Evidence): IssueFacts[] {
  const { tallies, activity, installed } = evidence;
  const listings = tallies.filter(({ cause }) => cause === "unused_skills");
  const offered = new Set([...installed.keys(), ...listings.flatMap((tally) => [...listedIn(tally).keys()])]);
  const issueOf = (tally: IssueTally): IssueFacts => {
    const around = activityAround(tally, activity);
    const facts = factsOf(tally, around);
    if (facts.kind === "unused") return withUnused(facts, listedIn(tally), evidence, around);
    return { ...facts, fix: fixFor(facts, tally.sample) };
  };
  const issues = [...tallies, ...(listings.length > 0 ? [] : tallyOfInstalled(evidence))]
    .map(issueOf)
    .filter((facts) => recurs(facts) && isWorthListing(facts, evidence, offered));
  return ranked(issues).slice(0, MOST_ISSUES);
}
