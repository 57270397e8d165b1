import { eq, lte, type SQL, sql } from "drizzle-orm";
import { carryCostOf } from "../../../schema/issues/evidence.ts";
import { lengthOf } from "../../../schema/issues/signals.ts";
import { groupBy } from "../../../schema/plain/group-by.ts";
import { changedRuns, countedRuns, runs } from "../../../schema/tables/runs.ts";
import { setAside } from "../../../schema/tables/subjects.ts";
import { OTHER } from "../../../schema/wire/bounds.ts";
import { unlessAborted } from "../../base/storage/conditions.ts";
import { type Database, runBatch, type Statement } from "../../base/storage/database.ts";
import { isFaultOfData, reasonOf, unlessFull } from "../../base/storage/faults.ts";
import { jsonList } from "../../base/storage/json-rows.ts";
import { replaceRows } from "../../base/storage/replace-rows.ts";
import { REPORT_CHANGED } from "../../base/storage/state.ts";
import { type AgentRules, rulesOf } from "../agent-rules.ts";
import { holderOf } from "../environments.ts";
import { noteGroupings } from "../grouped-names.ts";
import { moveRollupsFrom } from "../rollups-version.ts";
import { entryOf, entryWrites } from "../search/entries.ts";
import { type RunSetAside, setRunsAside } from "../set-aside.ts";
import {
  appraise,
  areTooLarge,
  contributionOf,
  hasTooManySkills,
  packContribution,
  unpackContribution,
} from "./contribution.ts";
import { dayWrites, type Movement } from "./days.ts";
import { facetsOf } from "./facets.ts";
import { pricesIn } from "./own-prices.ts";
import { withHistories, withoutRepeats } from "./parts.ts";
import { type Grouped, keepToQuota } from "./quota.ts";
import { diagnose, isSameDiagnosis, sightingWrites } from "./sightings.ts";
import {
  hasTooManyRewards,
  hasTooMuchUsage,
  planStep,
  type RunSize,
  type RunStep,
  readSmallStep,
  readStep,
  STEP,
  type StepPlan,
  TALLIES_READ_AHEAD,
} from "./step.ts";
import { readSummedRewards, readSummedUsage } from "./summed-parts.ts";
import { usualLengths } from "./usual-length.ts";
import { workOf } from "./work.ts";

/** A run with more parts than this is slow to count, so all its changes are done with at once. */
const MANY_PARTS = 1_000;

/** Ends a step's batch. The runs of `wholly` are also done with the changes that lie beyond the step. */
function finish(db: Database, { head, end }: StepPlan, wholly: readonly RunSize[]): Statement[] {
  const beyond = sql`${changedRuns.seq} <= ${head} AND ${changedRuns.runId} IN
    (SELECT ${runs.id} FROM ${runs} WHERE ${runs.seq} IN ${jsonList(wholly.map(({ seq }) => seq))})`;
  return [
    db.delete(changedRuns).where(lte(changedRuns.seq, end)),
    ...(wholly.length > 0 ? [db.delete(changedRuns).where(beyond)] : []),
    REPORT_CHANGED,
  ];
}

async function readForEach<Parts>(seqs: number[], read: (ofRun: SQL) => Promise<Parts>): Promise<Map<number, Parts>> {
  return new Map(await Promise.all(seqs.map(async (seq) => [seq, await read(eq(runs.seq, seq))] as const)));
}

/** The batch that counts the step's runs again, as they are now. */
export async function runStepWrites(db: Database, step: RunStep): Promise<Statement[]> {
  const [changed, usageRows, rewardRows, agentRows, tallies, daySizes, priceRows, lengths, callRows] = step.rows;
  const prices = pricesIn(priceRows);
  const [usageOf, rewardsOf] = [groupBy(usageRows, ({ run }) => run), groupBy(rewardRows, ({ run }) => run)];
  const callsOf = groupBy(callRows, ({ run }) => run);
  const rulesById = new Map(agentRows.map((row) => [row.id, rulesOf(row)]));
  const currentOf = new Map([...rewardsOf].map(([seq, values]) => [seq, withHistories(values)]));
  const muchRewarded = [
    ...step.sizes.filter(hasTooManyRewards).map(({ seq }) => seq),
    ...[...currentOf].flatMap(([seq, current]) => (areTooLarge(current) ? seq : [])),
  ];
  const [summedUsage, summedRewards] = await Promise.all([
    readForEach(
      step.sizes.filter(hasTooMuchUsage).map(({ seq }) => seq),
      (ofRun) => readSummedUsage(db, ofRun),
    ),
    readForEach(muchRewarded, (ofRun) => readSummedRewards(db, ofRun)),
  ]);
  const aside: RunSetAside[] = [];
  const grouped: Grouped[] = [];
  const appraised = changed.map((run) => {
    const { seq, agentId } = run;
    const { settings, scaleOf } = rulesById.get(agentId) as AgentRules;
    const requests = withoutRepeats(usageOf.get(seq) ?? []);
    const used = summedUsage.get(seq) ?? requests;
    const rewards = (summedRewards.has(seq) ? summedRewards : currentOf).get(seq) ?? [];
    if (summedRewards.get(seq) === null) aside.push({ runSeq: seq, agentId, cause: "too_many_rewards" });
    else if (summedUsage.get(seq) === null) aside.push({ runSeq: seq, agentId, cause: "too_much_usage" });
    if (hasTooManySkills(used)) grouped.push({ agentId, kind: "usage_skill", countedAs: OTHER });
    const appraisal = appraise(run, used, rewards, settings, prices);
    const work = workOf(run, callsOf.get(seq) ?? [], {
      agent: settings.agent_id,
      costUsd: appraisal.costUsd,
      interrupted: appraisal.metrics.get("interrupted") === 1,
      requests,
      prices,
    });
    const contribution = contributionOf(run, used, appraisal, scaleOf, prices);
    contribution.beginsSession = run.beginsSession;
    contribution.isTest = run.isTest;
    contribution.named.push(["project", run.project ?? "", carryCostOf(work)]);
    contribution.length = lengthOf(work);
    return { run, agentId, work, appraisal, contribution };
  });
  const ownLengths = appraised.map(({ agentId, contribution }) => ({
    agentId,
    count: 1,
    sum: contribution.length ?? 0,
  }));
  const usual = usualLengths([...lengths, ...ownLengths]);
  const entering = appraised.map(({ run, agentId, work, appraisal, contribution }) => {
    const former = run.counted === null ? undefined : unpackContribution(run.counted);
    const diagnosis = diagnose(run, work, usual.get(agentId) ?? 0, former?.length);
    const entry = entryOf(
      run.time,
      facetsOf(run, work, diagnosis, appraisal.scores),
      { cost: appraisal.costUsd, duration: run.durationMs, concern: diagnosis.concern },
      run.searchedText,
    );
    return {
      run,
      agentId: holderOf(agentId, run.isTest === 1),
      scores: appraisal.scores,
      former,
      contribution,
      diagnosis,
      entry,
    };
  });
  const renamed = await keepToQuota(db, entering, daySizes);

  const movements: Movement[] = [];
  const counted: (typeof countedRuns.$inferSelect)[] = [];
  for (const { run, agentId, scores, former, contribution, diagnosis, entry } of entering) {
    const packed = packContribution(contribution);
    if (run.counted === packed && isSameDiagnosis(run, diagnosis) && run.digest === entry.digest) continue;
    counted.push({
      ...diagnosis,
      slot: entry.slot,
      digest: entry.digest,
      runSeq: run.seq,
      contribution: packed,
      scores: JSON.stringify(Object.fromEntries(scores)),
    });
    if (run.counted === packed) continue;
    if (former) movements.push({ agentId, sign: -1, contribution: former });
    movements.push({ agentId, sign: 1, contribution });
  }
  // A run that was renamed may go to a cell that was not read ahead.
  const known = tallies.length <= TALLIES_READ_AHEAD && renamed.length === 0 ? tallies : undefined;
  const groupings = [...grouped, ...renamed].map(({ agentId, ...grouping }) => ({
    ...grouping,
    agent: rulesById.get(Math.abs(agentId))?.settings.agent_id ?? "",
  }));
  return [
    ...moveRollupsFrom(step.version),
    ...(await dayWrites(db, movements, known)),
    ...replaceRows(countedRuns, counted),
    ...sightingWrites(entering),
    ...entryWrites(entering),
    db.delete(setAside).where(sql`${setAside.runSeq} IN ${jsonList(changed.map(({ seq }) => seq))}`),
    ...setRunsAside(aside),
    ...noteGroupings(groupings, Date.now()),
    ...finish(
      db,
      step,
      step.sizes.filter(({ usage, rewards }) => usage + rewards > MANY_PARTS),
    ),
  ];
}

/** The run keeps whatever it was counted as before. */
function giveUpWrites(db: Database, plan: StepPlan): Statement[] {
  return [
    ...moveRollupsFrom(plan.version),
    ...setRunsAside(plan.sizes.map(({ seq, agentId }) => ({ runSeq: seq, agentId, cause: "failed" }))),
    ...finish(db, plan, plan.sizes),
  ];
}

type StepEnd = "committed" | "overtaken" | "full" | "failed";

async function commit(db: Database, writes: readonly Statement[]): Promise<StepEnd> {
  const answer = await unlessFull(unlessAborted(runBatch(db, writes)));
  return answer === undefined ? "full" : answer === null ? "overtaken" : "committed";
}

async function takeStep(db: Database, step: RunStep | StepPlan): Promise<StepEnd> {
  try {
    return await commit(db, await runStepWrites(db, "rows" in step ? step : await readStep(db, step)));
  } catch (error) {
    if (!isFaultOfData(error)) throw error;
    console.error(`Some runs could not be counted: ${reasonOf(error)}`);
    return "failed";
  }
}

/**
 * Brings the rollups of runs up to date with what is stored now, and gives the number of runs that it counted.
 * A change that comes during a step takes a later `seq`, so its run is counted again by the next.
 * A step that fails on its data is halved until one run is left, which is set aside.
 */
export async function foldRuns(db: Database): Promise<number> {
  const small = await readSmallStep(db);
  if (small) {
    const [end, [changed]] = [await takeStep(db, small), small.rows];
    if (end === "committed" || end === "full") return end === "full" ? 0 : changed.length;
  }
  let [folded, goal, mostChanges] = [0, Number.POSITIVE_INFINITY, STEP.changes];
  for (;;) {
    const plan = await planStep(db, mostChanges);
    if (!plan) return folded;
    // Numbers start again once the table is empty, so the head may have dropped.
    goal = Math.min(goal, plan.head);
    let end = await takeStep(db, plan);
    if (end === "failed" && plan.sizes.length <= 1) end = await commit(db, giveUpWrites(db, plan));
    if (end === "full") return folded;
    if (end === "failed") mostChanges = Math.ceil(Math.min(mostChanges, plan.changes) / 2);
    if (end !== "committed") continue;
    folded += plan.sizes.length;
    if (plan.end >= goal) return folded;
    mostChanges = Math.min(STEP.changes, 4 * plan.changes);
  }
}
