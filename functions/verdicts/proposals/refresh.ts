import { dayOf, daysEnding } from "../../../schema/plain/days.ts";
import { groupBy } from "../../../schema/plain/group-by.ts";
import type { Fix } from "../../../schema/wire/proposals.ts";
import type { Counts } from "../../base/job-step.ts";
import type { Scope } from "../../base/scope.ts";
import { type Derivation, type Refresh, refresh, type Staleness } from "../../ledger/freshness.ts";
import { type ExaminedSkill, examineSkills } from "../health/examine.ts";
import { STANDARD_DAYS } from "../health/inputs.ts";
import { readSkillRows, type SkillRow } from "../health/queries.ts";
import { FOLLOWED_MS, followProposal } from "./fix.ts";
import { discountHarmless, readHarmlessFailures } from "./harmless.ts";
import { HEALTH_KINDS, isIdle, proposeFor } from "./health-rules.ts";
import type { ProposalDraft } from "./lifecycle.ts";
import { changeStatements, fixStatements, type ProposalRow, readNewest, readProposals } from "./queries.ts";
import { planChanges } from "./reconcile.ts";
import { readRestStart } from "./rest.ts";

function examineToday(scope: Scope, rows: readonly SkillRow[], agent?: string): AsyncGenerator<ExaminedSkill> {
  return examineSkills(scope, rows, { window: daysEnding(dayOf(scope.now), STANDARD_DAYS), agent, spread: "logs" });
}

/** It reads the days with calls once, and only if it meets an idle skill. */
function proposer(scope: Scope): (skill: ExaminedSkill) => Promise<ProposalDraft[]> {
  let restStart: number | undefined;
  return async (skill) => {
    if (isIdle(skill, scope.now)) restStart ??= await readRestStart(scope);
    return proposeFor(skill, scope.now, restStart ?? -Infinity);
  };
}

/** The causes in the health of one agent's calls. */
export async function findDrafts(scope: Scope, agent: string): Promise<ProposalDraft[]> {
  const drafts: ProposalDraft[] = [];
  const [rows, harmless] = await Promise.all([readSkillRows(scope.db, {}), readHarmlessFailures(scope.db, agent)]);
  const propose = proposer(scope);
  for await (const skill of examineToday(scope, rows, agent)) drafts.push(...(await propose(skill)));
  return drafts.map((draft) => discountHarmless(draft, harmless));
}

function subjectOf({ subjectKind, subject }: ProposalRow): string {
  return `${subjectKind}:${subject}`;
}

async function planProposals(scope: Scope, { skills, everySkill, runs }: Staleness): Promise<Refresh> {
  const { db, now } = scope;
  const examining = examineToday(scope, skills);
  const [newest, applied, harmless, first] = await Promise.all([
    readNewest(db, { kinds: HEALTH_KINDS }),
    readProposals(db, { status: "applied", openSince: now - FOLLOWED_MS }),
    readHarmlessFailures(db),
    examining.next(),
  ]);
  const appliedTo = groupBy(applied, subjectOf);
  const propose = proposer(scope);
  const examined = new Set<string>();
  const fired: { score: number; drafts: ProposalDraft[] }[] = [];
  const fixes: [id: number, fix: Fix][] = [];
  const follow = async (row: ProposalRow, skill?: ExaminedSkill): Promise<void> => {
    const fix = await followProposal(scope, row, skill);
    if (fix) fixes.push([row.id, fix]);
  };
  for (let next = first; !next.done; next = await examining.next()) {
    const skill = next.value;
    const subject = `${skill.kind}:${skill.name}`;
    examined.add(subject);
    fired.push({ score: skill.diagnosis.score ?? 10, drafts: await propose(skill) });
    for (const row of appliedTo.get(subject) ?? []) await follow(row, skill);
  }
  for (const row of applied) {
    if (runs && row.fix?.measure === "reward") await follow(row);
  }
  const stale = newest.filter((row) => everySkill || examined.has(subjectOf(row)));
  const worstFirst = fired.sort((first, second) => first.score - second.score);
  const changes = planChanges(
    stale,
    worstFirst.flatMap(({ drafts }) => drafts.map((draft) => discountHarmless(draft, harmless))),
  );
  return {
    statements: (guard) => [...changeStatements(changes, now, guard), ...fixStatements(fixes, guard)],
    counts: { proposals_opened: changes.open.length, proposals_resolved: changes.resolve.length },
  };
}

export const PROPOSALS: Derivation = { name: "proposals", plan: planProposals };

/** Brings the proposals about health, and the verdicts on applied ones, up to date if data has changed. */
export function refreshProposals(scope: Scope): Promise<Counts> {
  return refresh(scope, PROPOSALS);
}
