// Which causes are issues.
import { HOUR_MS } from "../plain/days.ts";
import type { IssueFacts } from "../wire/issues.ts";
import type { Evidence, IssueTally } from "./evidence.ts";
import { activityAround, factsOf } from "./facts.ts";
import { fixFor } from "./fixes/fix-for.ts";
import { MOST_ISSUES } from "./limits.ts";
import { ranked } from "./rank.ts";
import { isBeyondOneTask } from "./recurring.ts";
import { listedIn, tallyOfInstalled, withUnused } from "./unused.ts";

/** Of the bill or of the time, for waste. */
const LEAST_SHARE = 0.005;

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
