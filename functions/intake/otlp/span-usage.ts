// The usage that a model's span reports.
import { isObject } from "../../../schema/plain/json-object.ts";
import type { UsageEvent } from "../../../schema/wire/events.ts";
import { DEEPEST_WRAPPER } from "../../ledger/runs/span-links.ts";
import { amountOf, KEYS, textOf } from "./attributes.ts";
import { isSpanId } from "./ids.ts";
import type { SpanLink } from "./mapping.ts";
import { parsed } from "./messages.ts";
import type { SpanTree } from "./span-calls.ts";
import type { Part } from "./span-end.ts";
import { hasTokens, isCall, roleOf, type SpanRole } from "./span-roles.ts";
import { type Span, toMilliseconds } from "./telemetry.ts";

export function wholeOf(span: Span, keys: readonly string[]): number | undefined {
  const amount = amountOf(span.attributes, keys);
  return amount === undefined ? undefined : Math.round(amount);
}

/** A model call inside a tool or an agent is other work than one around those. */
const isOwnWork = (role: SpanRole | undefined): boolean => isCall(role) || role === "agent";

function reportsUsage(span: Span, role: SpanRole | undefined): boolean {
  return role === "model" && (hasTokens(span) || amountOf(span.attributes, KEYS.cost) !== undefined);
}

/** The model span that wraps this one, or else the first span above it that the request lacks, which may be one. */
function wrapperOf(span: Span, tree: SpanTree): string | undefined {
  let inner = span;
  for (let depth = 0; depth < DEEPEST_WRAPPER && isSpanId(inner.parentId); depth++) {
    const outer = tree.parentOf(inner);
    if (!outer) return inner.parentId;
    const role = roleOf(outer);
    if (outer === span || isOwnWork(role)) break;
    if (reportsUsage(outer, role)) return outer.spanId;
    inner = outer;
  }
  return undefined;
}

/** For a span that may lie between a model span and one that another request brings. */
export function toLink(span: Span, role: SpanRole | undefined, tree: SpanTree): SpanLink | undefined {
  const above = isOwnWork(role) || reportsUsage(span, role) ? undefined : wrapperOf(span, tree);
  return above ? { traceId: span.traceId, spanId: span.spanId, above } : undefined;
}

type Input = Pick<UsageEvent, "input_tokens" | "cached_tokens" | "cache_write_tokens">;

/** Before version 6, the AI SDK passes on Anthropic's count, which leaves out what the cache read or wrote. */
function inputOfOlderAiSdk(span: Span, { input_tokens: uncached, cached_tokens: read }: Input): Input {
  const metadata = parsed(textOf(span.attributes, KEYS.providerMetadata) ?? "");
  const anthropic = isObject(metadata) && isObject(metadata.anthropic) ? metadata.anthropic : {};
  const [written, cached] = [anthropic.cacheCreationInputTokens, read ?? anthropic.cacheReadInputTokens].map((count) =>
    Number.isSafeInteger(count) ? (count as number) : 0,
  ) as [number, number];
  return { input_tokens: (uncached ?? 0) + cached + written, cached_tokens: cached, cache_write_tokens: written };
}

function inputOf(span: Span): Input {
  const input = {
    input_tokens: wholeOf(span, KEYS.inputTokens),
    cached_tokens: wholeOf(span, KEYS.cachedTokens),
    cache_write_tokens: wholeOf(span, KEYS.cacheWriteTokens),
  };
  const leavesOutCache =
    input.input_tokens !== undefined &&
    /anthropic|bedrock/.test(textOf(span.attributes, KEYS.provider) ?? "") &&
    wholeOf(span, KEYS.splitInput) === undefined;
  return leavesOutCache ? inputOfOlderAiSdk(span, input) : input;
}

export function toUsage({ span, sender }: Part, tree: SpanTree): UsageEvent | undefined {
  const input = inputOf(span);
  const output = wholeOf(span, KEYS.outputTokens);
  const cost = amountOf(span.attributes, KEYS.cost);
  if ((input.input_tokens ?? output ?? cost) === undefined) return undefined;
  return {
    type: "usage",
    id: span.spanId,
    // Two instrumentations often wrap one model call. The outer one is then left out, whenever it arrives.
    parent_id: wrapperOf(span, tree),
    run_id: span.traceId,
    agent: sender.agent,
    time: toMilliseconds(span.startUs) || undefined,
    model: textOf(span.attributes, KEYS.model),
    ...input,
    fast: /^(?:priority|fast)$/.test(textOf(span.attributes, KEYS.serviceTier) ?? "") || undefined,
    output_tokens: output,
    cost_usd: cost,
  };
}
