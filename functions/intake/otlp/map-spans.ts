import { MERGING, type MergedRun } from "../events/merging.ts";
import { spanRewards } from "./evaluations.ts";
import { isSpanId, isTraceId } from "./ids.ts";
import { type Envelope, Mapping, type Sender, senderOf } from "./mapping.ts";
import { SpanTree, toCall } from "./span-calls.ts";
import type { Part } from "./span-end.ts";
import { isCall, roleOf } from "./span-roles.ts";
import { toLink, toUsage } from "./span-usage.ts";
import type { Attributes, Batch, Span } from "./telemetry.ts";
import { LabelReader } from "./trace-labels.ts";
import { speaksForRun, toRun } from "./trace-run.ts";

interface Trace {
  parts: Part[];
  labels: LabelReader;
  sender: Sender;
  /** That of its first part. */
  resource: Attributes;
}

function addPart(mapping: Mapping, part: Part, tree: SpanTree): void {
  const { span, role, sender } = part;
  const isOwnCall = isCall(role) && !tree.repeatsParent(span);
  const event = role === "model" ? toUsage(part, tree) : isOwnCall ? toCall(part, tree) : undefined;
  if (event) mapping.add(span, event);
  else if (isOwnCall && !span.name.startsWith("claude_code.tool."))
    mapping.ignore(sender.agent, `${span.name} (it names no tool or skill)`);
}

function addRun(mapping: Mapping, id: string, { parts: [part, ...others], labels, sender, resource }: Trace): void {
  const ofSpans = labels.labels;
  if (part) {
    const ofResource = new LabelReader();
    ofResource.read(resource);
    const parts = [part, ...others] as const;
    // A trace that crosses services is the run of the first. The others' calls still join it, so they lose no span.
    mapping.add(parts.find(speaksForRun)?.span, toRun(id, parts, { ...ofResource.labels, ...ofSpans }));
  } else if (Object.keys(ofSpans).length > 0) {
    // A request's span ends after the agent's inside it, and may come alone. Most such spans are of no run.
    const run: MergedRun = { type: "run", id, agent: sender.agent, ...ofSpans, [MERGING]: { onlyAdds: true } };
    mapping.add(undefined, run);
  }
}

/** Tool spans become calls, model spans usage, evaluations rewards, and each trace with any such work a run. */
export function mapSpans(batches: Batch<Span>[], envelope: Envelope): Mapping {
  const mapping = new Mapping();
  const traces = new Map<string, Trace>();
  const tree = new SpanTree(batches.flatMap(({ items }) => items));
  for (const { resource, items } of batches) {
    const sender = senderOf(resource, envelope);
    for (const span of items) {
      if (!isTraceId(span.traceId) || !isSpanId(span.spanId)) {
        mapping.invalid.set(span, "a span needs a traceId of 32 hex digits and a spanId of 16, not all zero");
        continue;
      }
      const trace = traces.get(span.traceId) ?? { parts: [], labels: new LabelReader(), sender, resource };
      traces.set(span.traceId, trace);
      trace.labels.read(span.attributes);
      const role = roleOf(span);
      const link = toLink(span, role, tree);
      if (link) mapping.links.push(link);
      const rewards = spanRewards(span, role === "evaluator");
      for (const reward of rewards) mapping.add(span, reward);
      if (role === undefined || role === "evaluator") {
        if (rewards.length === 0) mapping.ignore(sender.agent, span.name);
        continue;
      }
      const part = { span, role, sender };
      addPart(mapping, part, tree);
      if (trace.parts.push(part) === 1) trace.resource = resource;
    }
  }
  for (const [id, trace] of traces) addRun(mapping, id, trace);
  return mapping;
}
