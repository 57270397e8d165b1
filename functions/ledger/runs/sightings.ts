// What the fold stores of each run for the list of issues.

import { sql } from "drizzle-orm";
import { findSightings } from "../../../schema/issues/sightings.ts";
import { concernOf, lengthOf, signalsOf } from "../../../schema/issues/signals.ts";
import type { Work } from "../../../schema/issues/work.ts";
import { quickHash } from "../../../schema/plain/quick-hash.ts";
import { sightings } from "../../../schema/tables/issues.ts";
import type { countedRuns } from "../../../schema/tables/runs.ts";
import type { Statement } from "../../base/storage/database.ts";
import { jsonList } from "../../base/storage/json-rows.ts";
import { replaceRows } from "../../base/storage/replace-rows.ts";
import { holderOf } from "../environments.ts";
import type { ChangedRun } from "./step.ts";

export interface Diagnosis extends Pick<typeof countedRuns.$inferSelect, "signals" | "concern" | "sighted"> {
  rows: (typeof sightings.$inferSelect)[];
}

/** `countedLength` is the run's own when it was last counted. */
export function diagnose(run: ChangedRun, work: Work, usualLength: number, countedLength?: number | null): Diagnosis {
  const { seq: runSeq, agentId, isTest } = run;
  const { time, session, project } = work;
  const rows = findSightings(work).map(({ clues, ...sighting }) => ({
    ...sighting,
    ...{ runSeq, agentId: holderOf(agentId, isTest === 1), time, session, project },
    clues: JSON.stringify(clues),
  }));
  const signals = signalsOf(work);
  const sighted = rows.length === 0 ? null : quickHash(JSON.stringify(rows)).toString(36);
  // The usual length drifts, so a run keeps its concern until it changes itself.
  const isUnchanged = run.signals === signals.join() && countedLength === lengthOf(work);
  const concern = (isUnchanged ? run.concern : null) ?? concernOf(work, signals, usualLength);
  return { rows, sighted, signals: signals.join(), concern };
}

export function isSameDiagnosis(run: ChangedRun, { signals, concern, sighted }: Diagnosis): boolean {
  return run.signals === signals && run.concern === concern && run.sighted === sighted;
}

export function sightingWrites(diagnosed: readonly { run: ChangedRun; diagnosis: Diagnosis }[]): Statement[] {
  const changed = diagnosed.filter(({ run, diagnosis }) => run.sighted !== diagnosis.sighted);
  const outdated = changed.filter(({ run }) => run.sighted !== null).map(({ run }) => run.seq);
  return [
    ...(outdated.length > 0 ? [sql`DELETE FROM ${sightings} WHERE ${sightings.runSeq} IN ${jsonList(outdated)}`] : []),
    ...replaceRows(
      sightings,
      changed.flatMap(({ diagnosis }) => diagnosis.rows),
    ),
  ];
}
