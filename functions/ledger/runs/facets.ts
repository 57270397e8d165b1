import type { Work } from "../../../schema/issues/work.ts";
import type { Facets } from "../search/entries.ts";
import { scoreBands } from "../search/terms.ts";
import type { Diagnosis } from "./sightings.ts";
import type { ChangedRun } from "./step.ts";

/** The values by which the runs list finds a run. */
export function facetsOf(
  run: ChangedRun,
  work: Work,
  { rows, signals }: Diagnosis,
  scores: ReadonlyMap<string, number>,
): Facets {
  const { session, user, project, environment, release, prompt, model } = run;
  return {
    ...{ session, user, project, environment, release, prompt, model },
    agent: work.agent,
    prompt_version: run.promptVersion,
    experiment: run.assignment?.split(".")[0] ?? null,
    test_of: run.isTest ? work.agent : null,
    success: String(work.success ?? "unknown"),
    reward: [...scores.keys()],
    score: [...scores].flatMap(([name, score]) => [...scoreBands(name, score), ...scoreBands(undefined, score)]),
    tool: work.calls.map(({ name }) => name),
    failed_tool: work.calls.filter(({ outcome }) => outcome === "failed").map(({ name }) => name),
    issue: rows.map(({ issue }) => issue),
    signal: signals === "" ? null : signals.split(","),
  };
}
