import type { Attributes, Scalar } from "./telemetry.ts";

/** An attribute of ours, as it is and as the frameworks write an entry of their metadata. */
function own(name: string): [string, ...string[]] {
  const key = `agentvitals.${name}`;
  return [key, `ai.telemetry.metadata.${key}`, `mastra.metadata.${key}`];
}

/** Each thing we read, and its spellings in OTel GenAI, OpenInference, OpenLLMetry and the agents. The first wins. */
export const KEYS = {
  service: ["service.name"],
  operation: ["gen_ai.operation.name", "openinference.span.kind", "traceloop.span.kind", "ai.operationId"],
  tool: [
    "gen_ai.tool.name",
    "tool.name",
    "ai.toolCall.name",
    "traceloop.entity.name",
    "openclaw.toolName",
    "tool_name",
  ],
  callId: ["gen_ai.tool.call.id", "tool_use_id", "call_id"],
  skill: ["agentvitals.skill"],
  error: [
    "exception.message",
    "error.message",
    "error",
    "error.type",
    "error_type",
    "openclaw.errorCategory",
    "exception.type",
  ],
  errorType: ["error.type", "openclaw.errorCategory"],
  thrown: ["exception.type", "error.type", "pydantic_ai.tool.deferral.name"],
  outcome: ["openclaw.outcome"],
  agentName: ["agent.name"],
  retriever: ["gen_ai.data_source.id"],
  mcpMethod: ["mcp.method.name"],
  requestedModel: ["gen_ai.request.model", "ai.model.id"],
  provider: ["ai.model.provider"],
  serviceTier: ["openai.response.service_tier", "gen_ai.openai.response.service_tier"],
  model: [
    "gen_ai.response.model",
    "ai.response.model",
    "llm.model_name",
    "gen_ai.request.model",
    "ai.model.id",
    "openclaw.model",
    "model",
  ],
  inputTokens: [
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.prompt_tokens",
    "llm.token_count.prompt",
    "ai.usage.inputTokens",
    "ai.usage.promptTokens",
    "input_token_count",
  ],
  outputTokens: [
    "gen_ai.usage.output_tokens",
    "gen_ai.usage.completion_tokens",
    "llm.token_count.completion",
    "ai.usage.outputTokens",
    "ai.usage.completionTokens",
    "output_token_count",
    "output_tokens",
  ],
  cachedTokens: [
    "gen_ai.usage.cache_read.input_tokens",
    "gen_ai.usage.cache_read_input_tokens",
    "llm.token_count.prompt_details.cache_read",
    "gen_ai.usage.input_tokens.cached",
    "ai.usage.inputTokenDetails.cacheReadTokens",
    "ai.usage.cachedInputTokens",
    "cached_token_count",
    "cache_read_tokens",
  ],
  /** Claude Code reports its input in three parts. */
  uncachedTokens: ["input_tokens"],
  cacheWriteTokens: [
    "gen_ai.usage.cache_creation.input_tokens",
    "gen_ai.usage.cache_write.input_tokens",
    "gen_ai.usage.cache_creation_input_tokens",
    "llm.token_count.prompt_details.cache_write",
    "ai.usage.inputTokenDetails.cacheWriteTokens",
    "cache_creation_tokens",
    "cache_write_token_count",
  ],
  /** The AI SDK has it from version 6 on. */
  splitInput: ["ai.usage.inputTokenDetails.noCacheTokens"],
  providerMetadata: ["ai.response.providerMetadata"],
  cacheWrite1hTokens: ["cache_creation_1h_tokens"],
  cost: ["gen_ai.usage.cost", "llm.cost.total", "cost_usd"],
  task: [
    "input.value",
    "traceloop.entity.input",
    "ai.prompt",
    "ai.prompt.messages",
    "gen_ai.input.messages",
    "mastra.agent_run.input",
    "mastra.workflow_run.input",
    "prompt",
  ],
  /** The answer itself, where `output` may wrap it in a conversation or a state. */
  answer: ["final_result", "ai.response.text", "ai.response.object"],
  output: [
    "output.value",
    "traceloop.entity.output",
    "gen_ai.output.messages",
    "mastra.agent_run.output",
    "mastra.workflow_run.output",
    "output",
  ],
  finishReason: ["ai.response.finishReason"],
  /** A JSON object, in OpenInference and pydantic-ai. */
  metadata: ["metadata"],
  prompt: [...own("prompt"), "ai.telemetry.metadata.prompt"],
  promptVersion: [...own("prompt_version"), "ai.telemetry.metadata.prompt_version"],
  assignment: [...own("assignment"), "ai.telemetry.metadata.assignment"],
  session: [
    ...own("session"),
    "session.id",
    "gen_ai.conversation.id",
    "ai.telemetry.metadata.sessionId",
    "traceloop.association.properties.session_id",
  ],
  user: [
    ...own("user"),
    "user.id",
    "enduser.id",
    "ai.telemetry.metadata.userId",
    "mastra.metadata.userId",
    "traceloop.association.properties.user_id",
  ],
  project: [...own("project"), "openinference.project.name", "service.namespace"],
  environment: [
    ...own("environment"),
    "deployment.environment.name",
    "deployment.environment",
    "mastra.metadata.environment",
  ],
  release: [...own("release"), "service.version"],
  evaluationName: ["gen_ai.evaluation.name"],
  evaluationScore: ["gen_ai.evaluation.score.value"],
  evaluationLabel: ["gen_ai.evaluation.score.label"],
  evaluationExplanation: ["gen_ai.evaluation.explanation"],
  eventName: ["event.name"],
  eventTime: ["event.timestamp"],
  /** Read only so that two events of one millisecond differ. */
  sequence: ["event.sequence"],
  turn: ["prompt.id", "turn.id"],
  agentSession: ["conversation.id", "session.id"],
  agentVersion: ["app.version"],
  toolNamespace: ["tool_namespace"],
  toolArguments: ["arguments"],
  command: ["full_command"],
  decision: ["decision"],
  decider: ["source"],
  speed: ["speed"],
  spanSkill: ["skill_name"],
  requestId: ["request_id"],
  success: ["success"],
  durationMs: ["duration_ms"],
  toolParameters: ["tool_parameters"],
  toolInput: ["gen_ai.tool.call.arguments", "ai.toolCall.args", "ai.toolCall.input", "tool_input"],
  toolResult: ["gen_ai.tool.call.result", "ai.toolCall.result", "ai.toolCall.output"],
  query: ["gen_ai.retrieval.query.text"],
  skillTrigger: ["invocation_trigger"],
} as const;

const EXACT_KEYS = new Set<string>(Object.values(KEYS).flat());
/** No convention has an attribute for a skill, so each vendor puts its own prefix before this. */
const SKILL_SUFFIX = "skill.name";
/** OpenInference's flattened lists, such as `evaluations.0.evaluation.score`. */
export const LISTED_EVALUATION = /^((?:evaluation|annotation)s\.\d+\.(?:evaluation|annotation)\.)(\w+)$/;

/** Only these are in a span's `attributes`. The others are in `all`. */
export function isMapped(key: string): boolean {
  return EXACT_KEYS.has(key) || key.endsWith(SKILL_SUFFIX) || LISTED_EVALUATION.test(key);
}

export function textOf(attributes: Attributes, keys: readonly string[]): string | undefined {
  for (const key of keys) {
    const value = attributes.get(key);
    if (value !== undefined && value !== "") return String(value);
  }
  return undefined;
}

/** Some senders write their numbers as text. */
export function asNumber(value: Scalar | undefined): number | undefined {
  if (value === undefined || (typeof value === "string" && value.trim() === "")) return undefined;
  const number = Number(value);
  return Number.isFinite(number) ? number : undefined;
}

/** A count, cost or duration. Senders use negative numbers for "unknown". */
export function amountOf(attributes: Attributes, keys: readonly string[]): number | undefined {
  for (const key of keys) {
    const number = asNumber(attributes.get(key));
    if (number !== undefined && number >= 0) return number;
  }
  return undefined;
}

/** A field of an attribute that holds a JSON object. */
export function jsonFieldOf(attributes: Attributes, keys: readonly string[], field: string): Scalar | undefined {
  const text = textOf(attributes, keys);
  if (!text?.startsWith("{")) return undefined;
  try {
    const value: unknown = JSON.parse(text)[field];
    return typeof value === "object" ? undefined : (value as Scalar | undefined);
  } catch {
    // Exporters cut long attributes, which leaves broken JSON.
    return undefined;
  }
}

// Claude Code writes these in place of a name unless OTEL_LOG_TOOL_DETAILS is set.
const WITHHELD_SKILL_NAMES = new Set(["custom_skill", "third-party"]);

export function withholdsSkillName(attributes: Attributes): boolean {
  return WITHHELD_SKILL_NAMES.has(String(attributes.get(SKILL_SUFFIX)));
}

export function loadedSkillOf(attributes: Attributes): string | undefined {
  for (const [key, value] of attributes) {
    if (key.endsWith(SKILL_SUFFIX) && value !== "" && !WITHHELD_SKILL_NAMES.has(String(value))) return String(value);
  }
  const named =
    textOf(attributes, KEYS.spanSkill) ??
    jsonFieldOf(attributes, KEYS.toolParameters, "skill_name") ??
    jsonFieldOf(attributes, KEYS.toolInput, "skill");
  return typeof named === "string" && named !== "" ? named : undefined;
}
