// Simulated work, as the rules read it.
import { digestRun, EvidenceInMemory } from "../../clients/cli/checkup/evidence-in-memory.ts";
import { listIssues } from "../../schema/issues/list.ts";
import type { Work, WorkCall } from "../../schema/issues/work.ts";
import { DAY_MS } from "../../schema/plain/days.ts";

export function call(fields: Partial<WorkCall>): WorkCall {
  const plain = { name: "Bash", kind: "tool", action: null, outcome: "succeeded", inferred: false } as const;
  return { ...plain, error: null, durationMs: 100, ...fields };
}
export const ran = (action: string, form?: string) => call({ action, form });
export const failed = (action: string, error: string, form?: string) =>
  call({ action, form, error, outcome: "failed" });

export function work(index: number, fields: Partial<Work>): Work {
  return {
    ...{ agent: "claude-code", time: index * DAY_MS, session: `session-${index}`, project: "shop", prompt: null },
    ...{ success: null, error: null, durationMs: 60_000, costUsd: 1, task: null, hasTask: false, answerLength: 10 },
    ...{
      beginsSession: false,
      written: null,
      interrupted: false,
      metadata: {},
      calls: [],
      requests: [],
      prices: undefined,
    },
    ...fields,
  };
}

export function issuesOf(works: Work[], installed = new Map<string, number>()) {
  const evidence = new EvidenceInMemory();
  for (const [index, one] of works.entries()) evidence.add(digestRun(`run-${index}`, one));
  return listIssues({ ...evidence.toEvidence(), installed });
}

/** Five sessions of twenty have these fields. */
export function inFive(fields: Partial<Work>, installed?: Map<string, number>) {
  return issuesOf(
    Array.from({ length: 20 }, (_, index) => work(index, index % 4 === 0 ? fields : {})),
    installed,
  );
}

export const red = (action: string, error: string) => call({ action, error, outcome: "check_failed" });
export const read = (file: string, fields = {}) => call({ name: "Read", file, ...fields });
