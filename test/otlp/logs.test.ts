import { afterAll, beforeAll, expect, test } from "vitest";
import type { RunDetail } from "../../schema/wire/runs.ts";
import { startServer, type TestServer } from "../support/server.ts";
import { jsonLogs, postOtlp, traceId } from "./requests.ts";

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const START = Date.now() - 60_000;
type Values = Record<string, string | number>;

async function send(service: string, events: Values[], shared: Values, headers = {}): Promise<void> {
  const records = events.map((event, place) => ({ time: START + place * 1_000, attributes: { ...shared, ...event } }));
  expect(await (await postOtlp(server, "logs", jsonLogs(service, records), { headers })).json()).toEqual({});
}

const runOf = (id: string): Promise<RunDetail> => server.get(`/v1/runs/${encodeURIComponent(id)}`);

function claudeTurn(callPrefix: string): Values[] {
  const result = (number: number): Values => ({ "event.name": "tool_result", tool_use_id: `${callPrefix}${number}` });
  return [
    { "event.name": "user_prompt", prompt: "Tidy my diary" },
    { "event.name": "skill_activated", "skill.name": "typed", invocation_trigger: "user-slash" },
    { "event.name": "skill_activated", "skill.name": "custom_skill", invocation_trigger: "user-slash" },
    { "event.name": "skill_activated", "skill.name": "chosen", invocation_trigger: "claude-proactive" },
    { ...result(1), tool_name: "Skill", success: "true", duration_ms: "3" },
    { ...result(2), tool_name: "Bash", success: "false", duration_ms: "250", error: "Not found\nmy diary" },
    { "event.name": "api_request", model: "stand-in", input_tokens: "4", cache_read_tokens: 900, output_tokens: 60 },
  ];
}

test("a Claude Code turn is a run, counted once and without its content", async () => {
  for (let times = 0; times < 2; times++) {
    await send("claude-code", claudeTurn("toolu_01AAAAAAAAAAAAAAAA"), { "prompt.id": "first", "user.email": "diary" });
  }
  const run = await runOf("claude-code:first");
  expect(run).toMatchObject({ agent: "claude-code", model: "stand-in", input_tokens: 904, output_tokens: 60 });
  expect(run.calls).toMatchObject([
    { skill: "typed", kind: "skill", success: null },
    { skill: "chosen", kind: "skill", success: null, duration_ms: null },
    { skill: "Bash", kind: "tool", success: false, duration_ms: 250, error: "Not found" },
  ]);
  expect(JSON.stringify(run)).not.toContain("diary");
});

test("content is stored on opt-in", async () => {
  const optIn = { "Agentvitals-Content": "true" };
  await send("claude-code", claudeTurn("toolu_01BBBBBBBBBBBBBBBB"), { "prompt.id": "second" }, optIn);
  expect(await runOf("claude-code:second")).toMatchObject({ task: "Tidy my diary" });
});

test("a call that a hook has reported counts once", async () => {
  const id = "toolu_01CCCCCCCCCCCCCCCC";
  await server.send([{ type: "call", kind: "tool", skill: "Grep", agent: "claude-code", id }]);
  const event = { "event.name": "tool_result", tool_name: "Grep", tool_use_id: id, success: "true" };
  await send("claude-code-desktop", [event], { "prompt.id": "third" });
  expect(await server.get("/v1/skills/Grep")).toMatchObject({ calls: 1, successes: 1 });
});

test("what a hook rejects is not the person's refusal", async () => {
  const decision = { "event.name": "tool_decision", tool_name: "Edit", decision: "reject" };
  const events = ["hook", "user_reject"].map((source) => ({
    ...decision,
    source,
    tool_use_id: `toolu_01DDDDDDDDDD${source}`,
  }));
  await send("claude-code", events, { "prompt.id": "fourth" });
  const { calls } = await runOf("claude-code:fourth");
  expect(calls.map(({ outcome, metadata }) => [outcome, metadata?.by_rule])).toEqual([
    ["refused", true],
    ["refused", undefined],
  ]);
});

test("a Codex command that exits non-zero has failed, though it is flagged a success", async () => {
  const command = { "event.name": "codex.tool_result", tool_name: "exec_command", success: "true" };
  const events: Values[] = [
    { ...command, call_id: "1", output: "Wall time: 0.1 seconds\nProcess exited with code 2\nOutput:\n" },
    { ...command, call_id: "2", output: "Wall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n" },
    { "event.name": "codex.sse_event", input_token_count: "70", output_token_count: "9" },
    { "event.name": "codex.skill_invocation", "skill.name": "tidy-csv" },
  ];
  await send("codex_cli_rs", events, { "conversation.id": "talk" });
  expect(await runOf("codex:talk")).toMatchObject({
    agent: "codex",
    input_tokens: 70,
    calls: [{ success: false, error: "Exit code 2" }, { success: true }, { skill: "tidy-csv", success: null }],
  });
});

test("an evaluation from another service rewards the run of its trace", async () => {
  const attributes = { "gen_ai.evaluation.name": "relevance", "gen_ai.evaluation.score.value": 0.75 };
  await postOtlp(server, "logs", jsonLogs("judge", [{ time: START, trace: traceId(1), attributes }]));
  await server.send([{ type: "run", id: traceId(1), agent: "desk" }]);
  expect((await runOf(traceId(1))).rewards).toMatchObject([{ name: "relevance", value: 0.75 }]);
});
