import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { RunDetail } from "../../schema/wire/runs.ts";
import { startServer, type TestServer } from "../support/server.ts";
import { jsonTraces, modelAttributes, postOtlp, spanId, type TestSpan, toolAttributes, traceId } from "./requests.ts";

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const START = Date.now() - 60_000;
const AGENT = { "gen_ai.operation.name": "invoke_agent" };
type Step = Omit<TestSpan, "trace">;

/** Span 1 is the root. */
function step(number: number, attributes: Step["attributes"], changes: Partial<Step> = {}): Step {
  const place = number === 1 ? { start: START, ms: 9_000 } : { parent: spanId(1), start: START + number * 100, ms: 50 };
  return { id: spanId(number), ...place, attributes, ...changes };
}

let traces = 0;
/** Sends one trace as these requests, and reads its run. */
async function runOf(requests: Step[][], service = "desk", headers = {}): Promise<RunDetail> {
  const trace = traceId(++traces);
  for (const steps of requests) {
    const spans = steps.map((span) => ({ ...span, trace }));
    expect(await (await postOtlp(server, "traces", jsonTraces(service, spans), { headers })).json()).toEqual({});
  }
  return server.get(`/v1/runs/${trace}`);
}

const CONVENTIONS: Record<string, Step[]> = {
  "OTel GenAI": [
    step(1, { ...AGENT, "gen_ai.usage.input_tokens": 30, "gen_ai.usage.output_tokens": 4 }),
    step(2, modelAttributes(30, 4)),
    step(3, toolAttributes("lookup")),
  ],
  OpenInference: [
    step(1, { "openinference.span.kind": "AGENT", "llm.token_count.prompt": 30 }),
    step(2, {
      "openinference.span.kind": "LLM",
      "llm.model_name": "stand-in",
      "llm.token_count.prompt": 30,
      "llm.token_count.completion": 4,
    }),
    step(3, { "openinference.span.kind": "TOOL", "tool.name": "lookup" }),
  ],
  OpenLLMetry: [
    step(1, { "traceloop.span.kind": "workflow", "traceloop.entity.name": "answer" }),
    step(2, {
      "gen_ai.request.model": "stand-in",
      "gen_ai.usage.prompt_tokens": 30,
      "gen_ai.usage.completion_tokens": 4,
    }),
    step(3, { "traceloop.span.kind": "tool", "traceloop.entity.name": "lookup" }),
  ],
  "the Vercel AI SDK": [
    step(1, { "ai.usage.promptTokens": 30, "ai.usage.completionTokens": 4 }, { name: "ai.generateText" }),
    step(
      2,
      { "ai.model.id": "stand-in", "ai.usage.promptTokens": 30, "ai.usage.completionTokens": 4 },
      { name: "ai.generateText.doGenerate" },
    ),
    step(3, { "ai.toolCall.name": "lookup" }, { name: "ai.toolCall" }),
  ],
};

test.each(Object.entries(CONVENTIONS))("a trace of %s is one run, with its tokens counted once", async (_, steps) => {
  expect(await runOf([steps])).toMatchObject({
    agent: "desk",
    time: new Date(START).toISOString(),
    duration_ms: 9_000,
    success: true,
    model: "stand-in",
    input_tokens: 30,
    output_tokens: 4,
    calls: [{ skill: "lookup", kind: "tool", success: true, duration_ms: 50 }],
  });
});

test("spans give the same run in any order, over any requests, and twice", async () => {
  const steps = [
    step(1, { ...AGENT, "input.value": "Refund order 7", "gen_ai.usage.input_tokens": 50 }),
    step(2, { ...AGENT, "input.value": "Find it", "gen_ai.usage.input_tokens": 20 }, { ms: 2_000, error: "Gave up" }),
    step(3, modelAttributes(20, 2), { parent: spanId(2) }),
    // Two instrumentations of one model call.
    step(4, modelAttributes(30, 3)),
    step(5, modelAttributes(30, 3), { parent: spanId(4) }),
    step(6, toolAttributes("lookup"), { error: "Timed out" }),
    step(7, toolAttributes("refund")),
    step(8, { "http.route": "/orders" }),
  ];
  // Concern is set against the agent's other runs.
  const comparable = ({ id: _, concern: __, calls, ...run }: RunDetail) => ({
    ...run,
    calls: calls.map(({ id: _, ...call }) => call),
  });
  const whole = comparable(await runOf([steps]));
  expect(whole).toMatchObject({ task: "Refund order 7", success: true, input_tokens: 50, output_tokens: 5 });
  expect(whole.calls).toMatchObject([{ skill: "lookup", success: false, error: "Timed out" }, { skill: "refund" }]);

  const twice = fc.shuffledSubarray([...steps, ...steps], { minLength: 2 * steps.length });
  const check = fc.asyncProperty(twice, fc.integer({ min: 1, max: 5 }), async (order, size) => {
    const requests = Array.from({ length: Math.ceil(order.length / size) }, (_, part) =>
      order.slice(part * size, (part + 1) * size),
    );
    expect(comparable(await runOf(requests))).toEqual(whole);
  });
  await fc.assert(check, { seed: 5, numRuns: 15 });
});

const wrapped = (upper: Step["attributes"]): Step[] => [
  step(2, modelAttributes(30, 3)),
  step(3, upper, { parent: spanId(2) }),
  step(4, { "http.route": "/chat" }, { parent: spanId(3) }),
  step(5, modelAttributes(30, 3), { parent: spanId(4) }),
];

test.each([
  ["a gateway's spans", 30, { "http.request.method": "POST" }],
  ["a tool", 60, toolAttributes("summarize")],
])("with %s between two model spans there are %i tokens, however the spans arrive", async (_, tokens, upper) => {
  // Each digit is a span, and each word a request.
  for (const order of ["2345", "5 4 3 2", "2 3 4 5", "4 3 5 2", "3 2 5 4", "23 45", "45 23", "25 34", "345 2"]) {
    const requests = order
      .split(" ")
      .map((word) => wrapped(upper).filter(({ id }) => word.includes(String(Number(id)))));
    expect((await runOf(requests)).input_tokens, order).toBe(tokens);
  }
});

test("what links two model spans goes with its run, or else after two days", async () => {
  const countLinks = () => server.d1.prepare("SELECT count(*) AS count FROM span_links").first("count");
  const before = await countLinks();
  const { id } = await runOf([wrapped({})]);
  expect(await countLinks()).toBe(before + 2);
  await server.json("DELETE", `/v1/runs/${id}`);
  await server.post("/v1/jobs/retention");
  expect(await countLinks()).toBe(before);
  await server.d1.prepare("UPDATE span_links SET day = day - 2").run();
  await server.post("/v1/jobs/retention");
  expect(await countLinks()).toBe(0);
});

const openInference = (kind: string, more = {}) => ({ "openinference.span.kind": kind, ...more });
const oneByOne = (steps: Step[]): Step[][] => steps.map((span) => [span]);

test("an agent that fails after a handoff fails its run, and what was said before is no answer", async () => {
  const steps = [
    step(2, openInference("LLM", { "input.value": "Refund it", "output.value": "Passing you on" })),
    step(3, openInference("TOOL"), { name: "handoff to Billing" }),
    step(4, openInference("AGENT", { "agent.name": "Support" })),
    step(5, openInference("AGENT", { "agent.name": "Billing" }), { error: "Error in agent run: {'error': 'Down'}" }),
    step(1, openInference("AGENT")),
  ];
  for (const requests of [[steps], oneByOne(steps), oneByOne(steps.toReversed())])
    expect(await runOf(requests)).toMatchObject({
      success: false,
      error: "Down",
      task: "Refund it",
      output: null,
      calls: [],
    });
});

test("a failure that the agent recovers from leaves no error on its run", async () => {
  const steps = [step(2, AGENT, { error: "Timed out" }), step(1, { ...AGENT, final_result: "Done" })];
  expect(await runOf(oneByOne(steps))).toMatchObject({ success: true, error: null, output: "Done" });
});

test("what an event states of a run goes before what its spans say, whichever comes first", async () => {
  const stated = { type: "run", agent: "desk", success: false, task: "Ticket 7" };
  const spans = [[step(1, { ...AGENT, "input.value": "Refund it", "output.value": "Done" })]];
  await server.send([{ ...stated, id: traceId(traces + 1) }]);
  expect(await runOf(spans)).toMatchObject({ success: false, task: "Ticket 7", output: "Done" });
  const { id } = await runOf(spans);
  await server.send([{ ...stated, id }]);
  traces--;
  expect(await runOf(spans)).toMatchObject({ success: false, task: "Ticket 7", output: "Done" });
});

test.each([
  ["an attribute", { "agentvitals.prompt": "help", "agentvitals.prompt_version": "v2" }],
  ["`metadata`", { metadata: '{"agentvitals.prompt": "help", "agentvitals.prompt_version": "v2"}' }],
  ["Mastra's", { "mastra.metadata.agentvitals.prompt": "help", "mastra.metadata.agentvitals.prompt_version": "v2" }],
  ["the AI SDK's", { "ai.telemetry.metadata.prompt": "help", "ai.telemetry.metadata.prompt_version": "v2" }],
])("%s on the request's span gives the prompt and the dimensions, also when it comes alone", async (_, prompt) => {
  const labels = { "enduser.id": "u7", "deployment.environment.name": "staging", "agentvitals.project": "shop" };
  const steps = [step(2, { ...AGENT, "gen_ai.conversation.id": "s1" }), step(1, { ...prompt, ...labels })];
  for (const requests of [[steps], oneByOne(steps)])
    expect(await runOf(requests)).toMatchObject({
      ...{ prompt: "help", prompt_version: "v2" },
      ...{ session: "s1", user: "u7", environment: "staging", project: "shop" },
    });
});

test("a result that says it is an error fails the call, and a pause cancels it", async () => {
  const returning = (name: string, result: object, input = {}) => ({
    ...toolAttributes(name),
    "gen_ai.tool.call.arguments": JSON.stringify(input),
    "gen_ai.tool.call.result": JSON.stringify(result),
  });
  const pause = { name: "exception", attributes: { "exception.type": "langgraph.errors.GraphInterrupt" } };
  const { calls } = await runOf([
    [
      step(2, returning("mcp", { content: [{ type: "text", text: "Locked" }], isError: true })),
      step(3, returning("list_jobs", { jobs: [{ status: "error" }] })),
      step(4, toolAttributes("ask"), { error: "", events: [pause] }),
      step(5, { ...toolAttributes("pay"), "pydantic_ai.tool.deferral.name": "ApprovalRequired" }),
      step(6, returning("shell", { stdout: "1 failed", exit_code: 1 }, { command: "cd app && npm test" })),
    ],
  ]);
  expect(calls).toMatchObject([
    { outcome: "failed", error: "Locked" },
    { outcome: "succeeded" },
    { outcome: "cancelled" },
    { outcome: "cancelled" },
    { outcome: "check_failed", action: "npm test" },
  ]);
});

test("an MCP client's span inside a tool's is the same call, and tells its failure", async () => {
  const client = { ...toolAttributes("reindex"), "mcp.method.name": "tools/call", "error.type": "tool_error" };
  const tool = { ...toolAttributes("reindex"), "output.value": '{"type":"text","text":"Locked"}' };
  const { calls } = await runOf([[step(3, client, { parent: spanId(2) }), step(2, tool)]]);
  expect(calls).toMatchObject([{ skill: "reindex", outcome: "failed", error: "Locked" }]);
});

test.each(["first", "last"])("also when the client's span comes %s, alone and twice", async (order) => {
  const client = (number: number, name: string, parent: number, error?: string) => [
    step(number, { ...toolAttributes(name), "mcp.method.name": "tools/call" }, { parent: spanId(parent), error }),
  ];
  const clients = [client(5, "purge", 2, "Locked"), client(6, "find", 3), client(7, "find", 1), client(8, "find", 1)];
  const tools = [[step(2, toolAttributes(`${order}_purge`))], [step(3, toolAttributes("research"))]];
  const requests = order === "first" ? [...clients, ...tools] : [...tools, ...clients];
  const { calls } = await runOf([...requests, ...clients, [step(1, AGENT)]]);
  expect(calls.map(({ skill }) => skill)).toEqual([`${order}_purge`, "research", "find", "find", "find"]);
  expect(calls[0]).toMatchObject({ outcome: "failed", error: "Locked" });
  expect(await server.get(`/v1/skills/${order}_purge`)).toMatchObject({ calls: 1, failures: 1 });
  expect((await server.request("GET", "/v1/skills/purge")).status).toBe(404);
});

const OLDER_AI_SDK = { "ai.model.provider": "anthropic.messages", "ai.usage.cachedInputTokens": 90_000 };
test.each([
  [{ "gen_ai.usage.cache_creation.input_tokens": 100_000 }, 100_010, 100_010, 0.62755],
  [OLDER_AI_SDK, 10, 90_010, 0.04755],
  [OLDER_AI_SDK, 100_000, 190_000, 0.5475],
  [{ ...OLDER_AI_SDK, "ai.usage.inputTokenDetails.noCacheTokens": 10_000 }, 100_000, 100_000, 0.0975],
])("%j with an input of %i is %i tokens for $%d", async (cache, input, input_tokens, cost_usd) => {
  const attributes = { ...modelAttributes(input, 100), "gen_ai.request.model": "claude-opus-4-6", ...cache };
  expect(await runOf([[step(1, attributes)]])).toMatchObject({ input_tokens, cost_usd });
});

test("a tool of another service joins the trace's run", async () => {
  const { id } = await runOf([[step(1, AGENT)]]);
  const request = jsonTraces("warehouse", [{ ...step(2, toolAttributes("stock")), trace: id }]);
  expect(await (await postOtlp(server, "traces", request)).json()).toEqual({});
  expect(await server.get(`/v1/runs/${id}`)).toMatchObject({ agent: "desk", calls: [{ agent: "warehouse" }] });
});

test("a run whose root never comes has its calls and no outcome", async () => {
  const run = await runOf([[step(2, toolAttributes("lookup"))], [step(3, toolAttributes("refund"))]]);
  expect(run).toMatchObject({ success: null, duration_ms: 150, calls: [{ skill: "lookup" }, { skill: "refund" }] });
});

test("an error type or an exception gives a failed call its cause", async () => {
  const exception = { name: "exception", attributes: { "exception.message": "No such order" } };
  const { calls } = await runOf([
    [
      step(2, { ...toolAttributes("lookup"), "error.type": "timeout" }),
      step(3, toolAttributes("refund"), { error: "", events: [exception] }),
    ],
  ]);
  expect(calls).toMatchObject([
    { success: false, error: "timeout" },
    { success: false, error: "No such order" },
  ]);
});

test("evaluations become rewards", async () => {
  const result = { "gen_ai.evaluation.name": "relevance", "gen_ai.evaluation.score.value": 0.5 };
  const listed = { "evaluations.0.evaluation.name": "correct", "evaluations.0.evaluation.label": "pass" };
  const { rewards } = await runOf([
    [step(3, { "openinference.span.kind": "EVALUATOR", "output.value": '{"score":4}' }, { name: "tone" })],
    [step(1, { ...AGENT, ...listed }, { events: [{ name: "gen_ai.evaluation.result", attributes: result }] })],
  ]);
  expect(Object.fromEntries(rewards.map(({ name, value }) => [name, value]))).toEqual({
    relevance: 0.5,
    correct: 1,
    tone: 4,
  });
});

test("a skill's load has neither an outcome nor a duration", async () => {
  const load = step(2, { "openclaw.skill.name": "tidy-csv" }, { name: "openclaw.skill.used" });
  const { calls } = await runOf([[load]], "openclaw");
  expect(calls).toMatchObject([{ skill: "tidy-csv", kind: "skill", success: null, duration_ms: null }]);
});

test("a personal agent's content is stored only on opt-in", async () => {
  const steps = [
    step(1, { ...AGENT, "input.value": "My diary" }),
    step(2, toolAttributes("Bash"), { error: "Not found\nMy diary" }),
  ];
  expect(JSON.stringify(await runOf([steps], "claude-code"))).not.toContain("diary");
  expect(await runOf([steps], "claude-code", { "Agentvitals-Content": "true" })).toMatchObject({ task: "My diary" });
});

test("attributes that map to no field are not kept", async () => {
  const run = await runOf([
    [step(2, { ...toolAttributes("lookup"), "gen_ai.tool.call.arguments": "private", a: "private" })],
  ]);
  expect(JSON.stringify(run)).not.toContain("private");
});

test("spans that mean nothing here are counted, and make no run", async () => {
  const spans = [1, 2].map((number) => ({
    ...step(number, { "user.id": "u7" }),
    trace: traceId(1e6),
    name: "GET /orders",
  }));
  const response = await postOtlp(server, "traces", jsonTraces("shop", spans));
  expect(response.headers.get("Agentvitals-Ignored")).toBe("2");
  const { ignored } = await server.get("/v1/otlp", await server.makeKey("agent", "shop"));
  expect(ignored).toMatchObject([{ agent: "shop", signal: "traces", count: 2, example: "GET /orders" }]);
  expect((await server.get("/v1/runs?agent=shop")).runs).toEqual([]);
});

test("a span's call is completed by the id that its run shows, and by an SDK's, in either order", async () => {
  const { id, calls } = await runOf([[step(2, toolAttributes("lookup"))]]);
  const call = { type: "call", agent: "desk", skill: "lookup", kind: "tool" };
  await server.send([
    { ...call, id: calls[0]?.id, satisfaction: 4 },
    ...[2, 3].map((number) => ({ ...call, id: id + spanId(number), run_id: id, step: number })),
  ]);
  await postOtlp(server, "traces", jsonTraces("desk", [{ ...step(3, toolAttributes("lookup")), trace: id }]));
  expect((await server.get(`/v1/runs/${id}`)).calls).toMatchObject([
    { step: 2, satisfaction: 4, duration_ms: 50 },
    { step: 3, duration_ms: 50 },
  ]);
});
