import * as z from "zod";
import {
  CalendarDate,
  Count,
  Figure,
  Name,
  NextCursor,
  PageQuery,
  Rate,
  Text,
  Timestamp,
  WindowQuery,
} from "./common.ts";
import { DimensionQuery } from "./dimensions.ts";
import { Signal } from "./issues.ts";
import { Messages } from "./messages.ts";
import { CallOutcome } from "./outcomes.ts";
import { UnpricedTokens } from "./prices.ts";
import { RewardRange } from "./rewards.ts";
import { SkillKind } from "./skills.ts";

const Outcome = z.boolean().nullable();
const Metadata = z.record(z.string(), z.unknown()).nullable();

export const Run = z
  .object({
    id: z.string(),
    agent: z.string(),
    time: Timestamp,
    task: Text,
    success: Outcome,
    error: Text,
    session: Text,
    user: Text,
    project: Text,
    environment: Text,
    release: Text,
    duration_ms: Figure,
    model: Text,
    prompt: Text,
    prompt_version: Text,
    assignment: Text,
    input_tokens: Figure,
    output_tokens: Figure,
    cost_usd: Figure,
    cost_estimated: z.boolean().meta({ description: "Some of the cost comes from list prices." }),
    unpriced_tokens: UnpricedTokens,
    value_usd: Figure,
    metrics: z.record(z.string(), z.union([z.number(), z.boolean()])).nullable(),
    scores: z.record(z.string(), z.number()).meta({ description: "Each reward's mean over its sources." }),
    signals: z.array(Signal),
    concern: Rate.meta({ description: "An order for reading, higher first. It is no verdict." }),
  })
  .meta({ id: "Run", description: "Tokens and cost are the sum of its usage, or else its own fields." });
export type Run = z.infer<typeof Run>;

export const RunCall = z
  .object({
    id: Text,
    skill: z.string(),
    kind: SkillKind,
    agent: Text,
    time: Timestamp,
    dated: z.boolean().meta({ description: "False when `time` is only the time of receipt." }),
    step: Figure,
    success: Outcome,
    outcome: CallOutcome.nullable(),
    action: Text,
    inferred: z.boolean(),
    duration_ms: Figure,
    satisfaction: Figure,
    error: Text,
    version: Text,
    metadata: Metadata,
  })
  .meta({ id: "RunCall" });
export type RunCall = z.infer<typeof RunCall>;

const RewardValue = z.object({ value: z.number(), time: Timestamp, comment: Text, metadata: Metadata });

export const RunReward = z
  .object({
    id: Text,
    name: z.string(),
    source: Text,
    ...RewardValue.shape,
    template: Text.meta({ description: "Set on a reward that a template gave." }),
    flagged: z.boolean().meta({ description: "It is outside its declared range, and does not count." }),
    history: z.array(RewardValue).meta({ description: "The last 50 values that it corrected, oldest first." }),
  })
  .meta({ id: "RunReward" });
export type RunReward = z.infer<typeof RunReward>;

export const RunUsage = z
  .object({
    id: z.string(),
    time: Timestamp,
    model: Text,
    skill: Text,
    input_tokens: Figure,
    cached_tokens: Figure,
    cache_write_tokens: Figure,
    cache_write_1h_tokens: Figure,
    fast: z.boolean(),
    output_tokens: Figure,
    cost_usd: Figure,
    estimated_usd: z
      .number()
      .optional()
      .meta({ description: "From its tokens and their prices, if it states no cost." }),
    metadata: Metadata,
  })
  .meta({ id: "RunUsage" });
export type RunUsage = z.infer<typeof RunUsage>;

export const RunDetail = z
  .object({
    ...Run.shape,
    output: z.unknown(),
    metadata: Metadata,
    call_count: z.int().nonnegative().meta({ description: "On all pages together." }),
    calls: z.array(RunCall),
    rewards: z.array(RunReward),
    rating_range: RewardRange.nullable().meta({ description: "That of `user_rating` for its agent." }),
    usage: z.array(RunUsage),
    next_cursor: NextCursor,
  })
  .meta({ id: "RunDetail" });
export type RunDetail = z.infer<typeof RunDetail>;

const Bound = z
  .string()
  .regex(/\S/, { error: "is empty" })
  .pipe(z.coerce.number({ error: "must be a number" }));

export const RunFilter = z.object({
  agent: Name.optional(),
  prompt: Name.optional(),
  prompt_version: Name.optional(),
  model: Name.optional(),
  ...DimensionQuery.shape,
  tool: Name.optional().meta({ description: "Runs that called this tool or skill." }),
  failed_tool: Name.optional().meta({ description: "Runs in which a call of it failed." }),
  issue: z
    .string()
    .regex(/^[\da-f]{12}$/, "must be the whole id, of 12 characters")
    .optional()
    .meta({ description: "Runs that show the issue with this id." }),
  signal: Signal.optional(),
  experiment: Name.optional().meta({ description: "Runs that the experiment with this id assigned." }),
  judged: z
    .literal("true", { error: "must be true" })
    .optional()
    .meta({ description: "Leaves out the test runs that verdicts on these days leave out." }),
  q: z.string().max(500).optional().meta({ description: "Words that are all in the task, the output or the error." }),
  success: z.enum(["true", "false", "unknown"], { error: "must be true, false or unknown" }).optional(),
  reward: Name.optional().meta({ description: "Runs that have this reward. Without it, the bounds apply to any." }),
  min_reward: Bound.optional(),
  max_reward: Bound.optional(),
  from: CalendarDate.optional(),
  to: CalendarDate.optional(),
  days: WindowQuery.shape.days.unwrap().optional().meta({ description: "Ending with `to`. All time by default." }),
});
export type RunFilter = z.infer<typeof RunFilter>;

export const RunSort = z.enum(["time", "cost", "duration", "concern"]);
export type RunSort = z.infer<typeof RunSort>;

export const RunsQuery = RunFilter.extend({
  sort: RunSort.optional().meta({ description: "Largest first, and runs with no value last. `time` by default." }),
  ...PageQuery.shape,
});
export type RunsQuery = z.infer<typeof RunsQuery>;

export const MOST_COUNTED = 10_000;

export const RunList = z.object({
  runs: z.array(Run),
  total: Count.meta({ description: "The runs that match, on all pages together, up to 10,000." }),
  total_capped: z.boolean().meta({ description: "More than `total` match." }),
  next_cursor: NextCursor,
});
export type RunList = z.infer<typeof RunList>;

export const RunExport = RunList.extend({
  runs: z.array(
    z.object({
      ...Run.shape,
      ...RunDetail.pick({ output: true, metadata: true, rewards: true }).shape,
      messages: Messages,
    }),
  ),
});
export type RunExport = z.infer<typeof RunExport>;
