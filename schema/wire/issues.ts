import * as z from "zod";
import { CalendarDate, Count, Figure, LanguageQuery, Name, Rate, Text, Timestamp, WindowQuery } from "./common.ts";
import { Coverage, DimensionQuery } from "./dimensions.ts";
import { ISSUE_CAUSES, ISSUE_KINDS, SIGNALS } from "./issue-names.ts";

export const Signal = z.enum(SIGNALS).meta({ id: "Signal", description: "A plain fact about a run." });

export const IssueStatus = z.enum(["open", "fixed", "regressed", "ignored"]);
export type IssueStatus = z.infer<typeof IssueStatus>;

export const WorkedNext = z
  .object({
    how: z.enum(["instead", "first"]).meta({ description: "`first`: after `worked`, the same call went through." }),
    tried: z.string(),
    worked: z.string(),
    sessions: Count,
  })
  .meta({ id: "WorkedNext" });
export type WorkedNext = z.infer<typeof WorkedNext>;

export const IssueFix = z
  .object({
    file: Text.meta({ description: "The instruction file for `text`. Null where it belongs in the agent's prompt." }),
    text: z.string(),
    skill: Text.meta({ description: "Whose SKILL.md, where that is the file." }),
    prompt: Text.meta({ description: "The prompt that the runs name, where there is no file." }),
  })
  .meta({ id: "IssueFix" });
export type IssueFix = z.infer<typeof IssueFix>;

const SessionShare = z.object({ sessions: Count.meta({ description: "Those that it hit." }), total: Count });
export type SessionShare = z.infer<typeof SessionShare>;

export const IssueDay = z.object({ day: CalendarDate, ...SessionShare.shape });
export type IssueDay = z.infer<typeof IssueDay>;

export const IssueProof = z
  .object({
    change: z.enum(["mark", "rule", "edit"]).meta({
      description: "It was marked as fixed, a rule against it was added to `file`, or `file` was otherwise edited.",
    }),
    file: Text,
    time: Timestamp,
    verdict: z.enum(["helped", "no_change", "worse", "too_early"]),
    before: SessionShare,
    after: SessionShare,
    returned: z.boolean().meta({ description: "It helped at first, and then the issue came back." }),
  })
  .meta({ id: "IssueProof" });
export type IssueProof = z.infer<typeof IssueProof>;

export const Issue = z
  .object({
    id: z.string().meta({ description: "Derives from the cause, so it is the same on every server." }),
    kind: z.enum(ISSUE_KINDS),
    cause: z.enum(ISSUE_CAUSES).meta({ description: "A finer kind." }),
    status: IssueStatus,
    title: z.string(),
    evidence: z.string(),
    subject: Text.meta({ description: "The tool or skill, or for an issue of whole runs the agent." }),
    action: Text,
    error: Text,
    agent: z.string().meta({ description: "The one that it hits most." }),
    project: Text.meta({ description: "Null where the runs have none, or its figures span several." }),
    calls: Count,
    runs: Count,
    sessions: Count.meta({ description: "A run that has no session counts as one." }),
    total_sessions: Count.meta({ description: "All those of its project or agent in the window." }),
    first_seen: Timestamp,
    last_seen: Timestamp,
    cost_usd: Figure,
    time_ms: Figure,
    share: Rate.nullable().meta({ description: "For waste: its part of the bill, or of the time where it is slow." }),
    trend: z.enum(["rising", "falling", "steady"]),
    segment: z.record(z.string(), z.string()).nullable(),
    examples: z.array(z.string()).meta({ description: "Ids of its newest runs." }),
    commonest: z.array(z.object({ name: z.string(), sessions: Count })).meta({
      description: "The files, lint rules, options or commands that recur in it. For `unused`: whole plugins.",
    }),
    worked_next: WorkedNext.nullable(),
    quotes: z.array(z.string()).meta({ description: "What the person said, where content is kept." }),
    citations: z
      .array(z.object({ run_id: z.string(), step_id: z.string() }))
      .optional()
      .meta({ description: "For what a model found: the steps that show it. `error` is then its reason." }),
    answered_anyway: Count.meta({ description: "Runs that gave an answer though this lookup never worked in them." }),
    names: z.array(z.string()).meta({ description: "For `unused`: the skills or MCP servers, the longest first." }),
    tokens: Figure.meta({ description: "For `unused`: about how many they add to each request." }),
    fix: IssueFix.nullable().meta({ description: "Null where nothing concrete is known." }),
    daily: z.array(IssueDay).meta({ description: "The days that had sessions, oldest first." }),
    proof: IssueProof.nullable().meta({ description: "Did the newest change that bears on it help?" }),
  })
  .meta({ id: "Issue", description: "One cause that keeps recurring." });
export type Issue = z.infer<typeof Issue>;

/** What is stored. Sentences are rendered from it on each read, in the reader's language. */
export type IssueFacts = Omit<Issue, "title" | "evidence">;

export const IssuesQuery = z.object({
  ...WindowQuery.shape,
  agent: Name.optional(),
  ...DimensionQuery.shape,
  ...LanguageQuery.shape,
});
export type IssuesQuery = z.infer<typeof IssuesQuery>;

export const IssueList = z.object({
  issues: z.array(Issue).meta({ description: "The most harmful first." }),
  sessions: Count.meta({ description: "All that were looked at. With none, an empty list says nothing." }),
  coverage: Coverage.optional(),
});
export type IssueList = z.infer<typeof IssueList>;

export const IssueDecision = z.strictObject({
  status: IssueStatus.exclude(["regressed"]).meta({ description: "`open` takes a mark back." }),
  expected_status: IssueStatus.optional().meta({
    description: "It is refused if the issue has another in the window of `days` and `to`.",
  }),
  file: z
    .enum(["CLAUDE.md", "AGENTS.md", "GEMINI.md", "SKILL.md"])
    .optional()
    .meta({ description: "Where the fix is a rule: the file that holds it." }),
});
export type IssueDecision = z.infer<typeof IssueDecision>;

export const IssueMark = z.object({ id: z.string(), status: IssueDecision.shape.status });
export type IssueMark = z.infer<typeof IssueMark>;
