// What has become of an issue since someone acted on it.
import type { IssueFacts, IssueProof, IssueStatus, SessionShare } from "../wire/issues.ts";
import { compareAround, rateOf } from "./proof.ts";

export type Change = Pick<IssueProof, "change" | "file" | "time">;

/** One session may have begun before the fix, or be chance. */
const SESSIONS_OF_A_RETURN = 2;
const ORDER: Record<IssueStatus, number> = { regressed: 0, open: 0, fixed: 1, ignored: 2 };

export function needsAction({ status }: Pick<IssueFacts, "status">): boolean {
  return ORDER[status] === 0;
}

/**
 * A mark or a rule claims to be the fix, so the issue is fixed until the sessions since say otherwise. Any other edit
 * has to show that it helped. `hitsSince` counts the sessions on the day of the change too, where those are known.
 */
export function withProof<Facts extends IssueFacts>(
  issue: Facts,
  change: Change,
  hitsSince = 0,
  earlierThatDay?: SessionShare,
): Facts {
  const { returned, ...comparison } = compareAround(issue.daily, change.time, earlierThatDay);
  const { verdict, before, after } = comparison;
  const proven = { ...issue, proof: { ...change, ...comparison, returned } };
  if (verdict === "helped") return { ...proven, status: returned ? "regressed" : "fixed" };
  if (change.change === "edit") return proven;
  const looksBetter = after.total > 0 && rateOf(after) < rateOf(before) / 2;
  const isBack = Math.max(hitsSince, after.sessions) >= SESSIONS_OF_A_RETURN && !looksBetter;
  return { ...proven, status: verdict !== "too_early" || isBack ? "regressed" : "fixed" };
}

/** Those that need action first. Otherwise the order stays. */
export function byStatus<Facts extends IssueFacts>(issues: readonly Facts[]): Facts[] {
  return issues.toSorted((first, second) => ORDER[first.status] - ORDER[second.status]);
}

/** Its rule takes up context in every request, and does nothing. */
export function hasUselessRule({ proof }: IssueFacts): boolean {
  return proof?.change === "rule" && (proof.verdict === "no_change" || proof.verdict === "worse");
}
