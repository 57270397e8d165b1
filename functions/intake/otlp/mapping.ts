import { PERSONAL_AGENT } from "../../../schema/rules/agent-sources.ts";
import type { AgentEvent } from "../../../schema/wire/events.ts";
import { KEYS, textOf } from "./attributes.ts";
import type { Attributes } from "./telemetry.ts";

export interface Ignored {
  count: number;
  /** The name of the last one. */
  example: string;
}

export interface SpanLink {
  traceId: string;
  spanId: string;
  /** The id of a span above it. */
  above: string;
}

/** What a request amounts to. */
export class Mapping {
  readonly events: AgentEvent[] = [];
  /** For each event, the span or log record behind it, so that a rejection counts in the sender's own units. */
  readonly origins: (object | undefined)[] = [];
  readonly links: SpanLink[] = [];
  /** Spans or records that break the protocol, with the cause. */
  readonly invalid = new Map<object, string>();
  /** By agent. */
  readonly ignored = new Map<string, Ignored>();

  add(origin: object | undefined, event: AgentEvent): void {
    this.events.push(event);
    this.origins.push(origin);
  }

  ignore(agent: string, example: string): void {
    this.ignored.set(agent, { count: (this.ignored.get(agent)?.count ?? 0) + 1, example });
  }
}

export interface Sender {
  agent: string;
  /** Claude Code, Codex or OpenClaw. They see a person's own work, so their content is stored only on opt-in. */
  personal: boolean;
  contentOptIn: boolean;
}

const UNNAMED_SERVICE = "unknown_service";

/** What the HTTP request says of its sender. */
export interface Envelope {
  /** The key's agent. It stands in when the sender has not named its service. */
  boundAgent: string | null;
  contentOptIn: boolean;
}

export function senderOf(resource: Attributes, { boundAgent, contentOptIn }: Envelope): Sender {
  const service = textOf(resource, KEYS.service)?.trim() || UNNAMED_SERVICE;
  return {
    agent: service.startsWith(UNNAMED_SERVICE) ? (boundAgent ?? service) : service,
    personal: PERSONAL_AGENT.test(service),
    contentOptIn,
  };
}
