import type { IssueCause, IssueKind } from "../wire/issue-names.ts";

export interface CauseRule {
  kind: IssueKind;
  /** How much one session that it hits matters, beside one in which a command keeps failing. */
  weight: number;
  /** A habit or a setting of the agent is one issue in all projects. Any other cause is an issue of its project. */
  anyProject?: true;
  /** It ranks by its share of the bill or of the time, not by the sessions that it hits. */
  share?: "cost" | "time";
}

/** Of what is part of the work itself, such as tests that are red for ever new reasons. */
export const ORDINARY_WEIGHT = 0.05;

/**
 * The weights come from reading the lists of sixteen real projects as their owners would. A slip that the agent mends
 * with one more call weighs less than a failure, and whatever reaches a person weighs more.
 */
export const CAUSES: Record<IssueCause, CauseRule> = {
  failure: { kind: "failing_action", weight: 1 },
  missing_command: { kind: "failing_action", weight: 1 },
  missing_module: { kind: "failing_action", weight: 1 },
  missing_variable: { kind: "failing_action", weight: 1 },
  bad_option: { kind: "failing_action", weight: 0.5 },
  bad_argument: { kind: "failing_action", weight: 0.5, anyProject: true },
  lost_options: { kind: "failing_action", weight: 1 },
  bad_quoting: { kind: "failing_action", weight: 0.3, anyProject: true },
  unmatched_glob: { kind: "failing_action", weight: 0.5, anyProject: true },
  missing_path: { kind: "failing_action", weight: 0.7 },
  missing_skill_file: { kind: "skill_trouble", weight: 1.5, anyProject: true },
  wrong_folder: { kind: "failing_action", weight: 0.7, anyProject: true },
  blocked_wait: { kind: "failing_action", weight: 0.7, anyProject: true },
  lost_connection: { kind: "failing_action", weight: 0.7, anyProject: true },
  sandboxed: { kind: "failing_action", weight: 1 },
  stale_build: { kind: "failing_action", weight: 1 },
  old_node: { kind: "failing_action", weight: 1 },
  ignored_path: { kind: "failing_action", weight: 1 },
  large_file: { kind: "failing_action", weight: 0.5 },
  folder_read: { kind: "failing_action", weight: 0.1, anyProject: true },
  unread_edit: { kind: "failing_action", weight: 0.4, anyProject: true },
  stale_edit: { kind: "failing_action", weight: 0.5 },
  missed_edit: { kind: "failing_action", weight: 0.3, anyProject: true },
  ambiguous_edit: { kind: "failing_action", weight: 0.15, anyProject: true },
  failing_hook: { kind: "failing_action", weight: 0.7, anyProject: true },
  red_check: { kind: "failing_check", weight: ORDINARY_WEIGHT },
  type_error: { kind: "failing_check", weight: ORDINARY_WEIGHT },
  slow_test: { kind: "failing_check", weight: 2 },
  broken_rule: { kind: "failing_check", weight: 0.7 },
  unformatted: { kind: "failing_check", weight: 1 },
  check_error: { kind: "failing_check", weight: 1 },
  blocked_commit: { kind: "failing_check", weight: 1 },
  refusal: { kind: "refused_action", weight: 2 },
  blocked_action: { kind: "refused_action", weight: 1 },
  steering: { kind: "refused_action", weight: 0.4 },
  correction: { kind: "correction", weight: 1.5 },
  reminder: { kind: "correction", weight: 1.5 },
  missing_skill: { kind: "missing_skill", weight: 2, anyProject: true },
  missing_tool: { kind: "missing_skill", weight: 1.5, anyProject: true },
  typed_skill: { kind: "skill_trouble", weight: ORDINARY_WEIGHT, anyProject: true },
  rejected_skill: { kind: "skill_trouble", weight: 1, anyProject: true },
  unused_skills: { kind: "unused", weight: 0.17, anyProject: true },
  unused_servers: { kind: "unused", weight: 0.17, anyProject: true },
  crash: { kind: "failing_run", weight: 2 },
  step_limit: { kind: "failing_run", weight: 2 },
  loop: { kind: "failing_run", weight: 1.5 },
  streak: { kind: "failing_run", weight: 0.5 },
  no_answer: { kind: "failing_run", weight: 2 },
  // The model reads only a sample, so each run that it names stands for several.
  model_claim: { kind: "failing_run", weight: 3 },
  cache_rebuild: { kind: "waste", weight: 1.5, anyProject: true, share: "cost" },
  // Most of what a long context costs would be spent anyway, on a shorter one.
  large_context: { kind: "waste", weight: 1.5, anyProject: true, share: "cost" },
  reread: { kind: "waste", weight: 1.5, share: "cost" },
  polling: { kind: "waste", weight: 1, share: "cost" },
  slow_action: { kind: "waste", weight: 3, share: "time" },
  slow_hook: { kind: "waste", weight: 3, anyProject: true, share: "time" },
};
