import { appendFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import sqlite from "node-sqlite3-wasm";
import { afterAll, describe, expect, test } from "vitest";
import { Api } from "../../clients/cli/api.ts";
import { importPaths } from "../../clients/cli/import/import-paths.ts";
import type { ImportOptions } from "../../clients/cli/import/reader.ts";
import { describeSummary } from "../../clients/cli/import/summary.ts";
import type { Skill } from "../../schema/wire/skills.ts";
import { listen } from "../support/listen.ts";
import { startServer } from "../support/server.ts";
import { useScratch } from "./scratch.ts";
import { ClaudeSession, CodexSession, jsonLines, OpenClawSession, SESSIONS, START } from "./simulated-transcripts.ts";

const server = await startServer();
afterAll(() => server.stop());
const { fileOf, folderOf } = useScratch();

/** Each test has an agent of its own. */
function send(path: string, agent?: string, options: Partial<ImportOptions> = {}) {
  return importPaths(Api.forBulk(server), [path], { timezone: "UTC", agent, ...options });
}

async function skillsOf(agent: string): Promise<Record<string, Skill>> {
  const { skills } = await server.get(`/v1/skills?days=3660&agent=${agent}`);
  return Object.fromEntries(skills.map((skill: Skill) => [skill.name, skill]));
}

async function runsOf(agent: string) {
  const { runs } = await server.get(`/v1/runs?agent=${agent}&limit=1000`);
  return Promise.all(runs.map(({ id }: { id: string }) => server.get(`/v1/runs/${encodeURIComponent(id)}`)));
}

test.each([
  ["calls.csv", "skill,success,time\nlookup,true,\nlookup,false,\nlookup,true,2026-04-03\n"],
  [
    "calls.ndjson",
    jsonLines(
      [{}, { time: null, success: true }, { time: START }].map((call) => ({ type: "call", skill: "lookup", ...call })),
    ),
  ],
])("the summary says which calls of %s got the import's time", async (name, text) => {
  const file = fileOf(name, text);
  expect(describeSummary(await send(file, name))).toContain(
    "2 calls or runs have no time. New ones get the time of this import",
  );
  expect(describeSummary(await send(file, name))).not.toContain("no time");
});

describe.each(SESSIONS)("%s", (source, Session) => {
  test("importing again adds nothing, and a file that has grown adds only what is new", async () => {
    const agent = `${source}-grows`;
    const session = new Session(agent).prompt(agent).skill("tidy-csv");
    const file = fileOf("session.jsonl", session.text);
    expect(await send(file, agent)).toMatchObject({ undated: 0 });
    expect((await skillsOf(agent))["tidy-csv"]).toMatchObject({ calls: 1, unknown: 1 });

    appendFileSync(
      file,
      session.answer().text.split("\n").slice(new Session(agent).prompt().skill("x").lines.length).join("\n"),
    );
    await send(file, agent);
    expect(await send(file, agent)).toMatchObject({ accepted: 0, rejected: 0, skipped: 0 });
    expect((await skillsOf(agent))["tidy-csv"]).toMatchObject({ calls: 1, successes: 1, inferred: 1 });
    expect(await runsOf(agent)).toMatchObject([{ input_tokens: 2_000, output_tokens: 100, task: null }]);
  });

  test("100 loads with 3 interruptions are healthy", async () => {
    const agent = `${source}-healthy`;
    const session = new Session(agent, Date.now() - 3_600_000);
    for (let turn = 0; turn < 100; turn++)
      session.prompt(agent).skill("pdf")[turn % 33 === 5 ? "interrupt" : "answer"]();
    await send(fileOf("session.jsonl", session.text), agent);
    expect((await skillsOf(agent)).pdf).toMatchObject({
      ...{ calls: 100, failures: 0, unknown: 3, successes: 97 },
      ...{ duration_ms: { mean: null }, health: { level: "healthy" } },
    });
  });
});

test("a Claude Code sub-agent joins its parent's run, and a resumed session counts nothing twice", async () => {
  const parent = new ClaudeSession("parent").prompt().tool("Agent").answer();
  const helper = Object.assign(new ClaudeSession("helper", START + 2_000), { isSidechain: true });
  helper.prompt().shell("ls").answer();
  const replay = parent.lines.map((line, index) => ({ ...line, uuid: `new-${index}`, promptId: undefined }));
  const resumed = new ClaudeSession("resumed", START + 60_000).prompt().shell("pwd").answer();
  const folder = folderOf({
    "parent.jsonl": parent.text,
    "parent/subagents/agent-1.jsonl": jsonLines(helper.lines.map((line) => ({ ...line, sessionId: "parent" }))),
    "parent/tool-results/output.txt": '{"type":"call","skill":"only-printed"}',
    "resumed.jsonl": jsonLines([...replay, ...resumed.lines]),
  });
  await send(folder, "family");
  expect(await runsOf("family")).toMatchObject([
    { output_tokens: 100, calls: [{ skill: "Bash" }] },
    { output_tokens: 200, calls: { length: 2 } },
  ]);
  expect(Object.keys(await skillsOf("family"))).toEqual(["Agent", "Bash"]);
  expect((await send(folder, "family")).accepted).toBe(0);
});

test("a sub-agent that is imported before its session counts once", async () => {
  const parent = new ClaudeSession("late").prompt().tool("Agent").answer();
  const helper = Object.assign(new ClaudeSession("early", START + 2_000), { isSidechain: true });
  const lines = helper
    .prompt()
    .shell("ls")
    .answer()
    .lines.map((line) => ({ ...line, sessionId: "late" }));
  const folder = folderOf({ "late.jsonl": parent.text, "late/subagents/agent-1.jsonl": jsonLines(lines) });
  await send(join(folder, "late/subagents/agent-1.jsonl"), "apart");
  await send(folder, "apart");
  expect(await runsOf("apart")).toMatchObject([{ output_tokens: 200, calls: { length: 2 } }]);
  expect(await server.get("/v1/agents/apart/analysis?days=3660")).toMatchObject({ output_tokens: 200 });
});

test("a Codex fork, which replays a turn that is under way, does not decide its outcome", async () => {
  const parent = new CodexSession("forked").prompt().skill("tidy-csv");
  const fork = new CodexSession("fork", START + 60_000);
  for (const { timestamp: _, ...line } of parent.lines) fork.add(line);
  await send(folderOf({ "a.jsonl": fork.prompt().answer().text, "b.jsonl": parent.interrupt().text }), "forks");
  expect((await skillsOf("forks"))["tidy-csv"]).toMatchObject({ calls: 1, unknown: 1, successes: 0 });
});

test("OpenClaw's SQLite store gives the events of its JSONL files, also from a write-ahead log in use", async () => {
  const [live, old] = ["live", "old"].map((id, hour) =>
    new OpenClawSession(id, START + hour * 3_600_000).prompt(id).skill(id).answer(),
  );
  const file = join(folderOf({}), "openclaw-agent.sqlite");
  const store = new sqlite.Database(file);
  store.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
    CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd);
    CREATE TABLE session_transcript_archives (encoding, archive_blob)`);
  for (const [seq, line] of live?.lines.entries() ?? []) {
    const json = JSON.stringify(line);
    store.run(
      "INSERT INTO transcript_events VALUES ('live', ?, ?, ?)",
      seq % 2 ? [seq, json, null] : [seq, null, zstd(json)],
    );
  }
  store.run("INSERT INTO transcript_events VALUES ('live', 99, '{', NULL)");
  store.run("INSERT INTO session_transcript_archives VALUES ('zstd', x'00'), ('zstd', ?)", [zstd(old?.text ?? "")]);
  const summary = await send(file, "stored").finally(() => store.close());
  expect(summary).toMatchObject({ accepted: 10, skipped: 2, formats: { OpenClaw: 1 } });
  const files = folderOf({ "live.jsonl": live?.text ?? "", "old.jsonl.reset.2026-05-01.zst": zstd(old?.text ?? "") });
  expect(await send(files, "stored")).toMatchObject({ accepted: 0, duplicates: 10 });
});

/** A Zstandard frame of one raw block, since Node 20 has no compressor. */
function zstd(text: string): Buffer {
  const bytes = Buffer.from(text);
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38, 0, 0, 0]);
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

describe("events and Skill Tracker", () => {
  test("identical lines count separately, and once each however the file is packed", async () => {
    const call = { type: "call", skill: "twin", time: "2026-05-01 10:00" };
    expect(await send(fileOf("a.ndjson", jsonLines([call, call])), "twins")).toMatchObject({ accepted: 2 });
    const grown = fileOf("b.json.gz", gzipSync(JSON.stringify([call, call, call], null, 2)));
    expect(await send(grown, "twins")).toMatchObject({ accepted: 1, duplicates: 2 });
  });

  test("Skill Tracker's local times take the given zone, and its own scores are left out", async () => {
    const record = { skill: "天气", timestamp: "2026-04-03T07:30:00.123456", success: true, metadata: {} };
    const folder = folderOf({
      "skill-usage/2026-04.jsonl": jsonLines([
        { ...record, duration_ms: 800, user_satisfaction: 4 },
        { ...record, success: 0, duration_ms: 0, user_satisfaction: null },
        { ...record, user_satisfaction: 50 },
      ]),
      "health-scores/2026-04-03.json": JSON.stringify({ date: "2026-04-03", skills: [] }),
    });
    expect((await send(folder, "tracker", { timezone: "Asia/Shanghai" })).problems).toMatchObject([
      { kind: "rejected", line: 3, cause: expect.stringContaining("satisfaction") },
      { kind: "skipped", cause: expect.stringContaining("results") },
    ]);
    expect((await skillsOf("tracker")).天气).toMatchObject({
      ...{ calls: 2, failures: 1, satisfaction: 4, duration_ms: { mean: 800 } },
      last_used: "2026-04-02T23:30:00.123Z",
    });
  });
});

describe("Agent Optimizer", () => {
  test.each<[string, (turn: number) => [ran: number, rated: number]]>([
    ["in-turn", (turn) => [2 * turn, 2 * turn + 1]],
    ["afterwards", (turn) => [turn, 1_000 + turn]],
    ["at-once", () => [0, 0]],
  ])("one task run and rated 200 times (%s) gives 200 rewards on 200 runs", async (agent_id, microseconds) => {
    const times = Array.from({ length: 200 }, (_, turn) =>
      microseconds(turn).map((time) => `2026-05-01T10:00:00.${String(time).padStart(6, "0")}`),
    );
    const folder = folderOf({
      "trajectories.jsonl": jsonLines(
        times.map(([timestamp]) => ({ agent_id, timestamp, task: "Write", output: "ok" })),
      ),
      "rewards.jsonl": jsonLines(
        times.map(([, timestamp]) => ({ agent_id, timestamp, trajectory_id: "Write", reward_value: 4 })),
      ),
    });
    expect(await send(folder)).toMatchObject({ accepted: 400, rejected: 0 });
    expect(await send(folder)).toMatchObject({ accepted: 0, duplicates: 400 });
    const rated = server.d1.prepare(`SELECT count(DISTINCT runs.id) AS runs FROM rewards
      JOIN runs ON runs.id = run_id JOIN agents ON agents.id = runs.agent_id WHERE agents.name = ?`);
    expect(await rated.bind(agent_id).first()).toEqual({ runs: 200 });
  });

  test("a reward joins a task that was typed in another letter case or with other spaces", async () => {
    const record = { agent_id: "retyped", timestamp: "2026-05-01T10:00:00" };
    await send(
      folderOf({
        "trajectories.jsonl": jsonLines([{ ...record, task: "Write about tides", output: "ok" }]),
        "rewards.jsonl": jsonLines([{ ...record, trajectory_id: " write  about Tides", reward_value: 4 }]),
      }),
    );
    expect((await server.get("/v1/runs?agent=retyped")).runs).toMatchObject([{ scores: { user_rating: 4 } }]);
  });

  test("its current version is honoured, no experiment starts, and a later promotion stands", async () => {
    const config = { agent_id: "writer", ab_test: true, prompt_versions: ["v1.0", "v2.0"], current_version: "v2.0" };
    const folder = folderOf({
      "config.json": JSON.stringify(config, null, 2),
      ...Object.fromEntries(
        [1, 2, 3].map((number) => [`prompts/v${number}.0.txt`, `Write about {topic}, way ${number}`]),
      ),
    });
    expect(await send(folder)).toMatchObject({ prompt_versions: 3, rejected: 0, skipped: 0 });
    await server.post("/v1/jobs/refresh");
    expect(await server.get("/v1/prompts/writer")).toMatchObject({ current: "v2.0", experiment: null });

    await server.post("/v1/prompts/writer/promote", { version: "v3.0" });
    appendFileSync(join(folder, "prompts/v4.0.txt"), "Write more");
    expect(await send(folder)).toMatchObject({ prompt_versions: 1 });
    await server.post("/v1/jobs/refresh");
    expect(await server.get("/v1/prompts/writer")).toMatchObject({ current: "v3.0", experiment: null });
  });
});

describe("bad input", () => {
  test("what cannot be read is counted with its file, line and cause, and the rest is imported", async () => {
    const session = new ClaudeSession("damaged").prompt().add({ type: "hologram" }).shell("ls").answer();
    const folder = folderOf({
      "a.jsonl": `${session.text}{"type":"us`,
      "notes.txt": "tool,status\n",
      "z.png": "\x89PNG",
    });
    symlinkSync("nowhere", join(folder, "link"));
    const summary = await send(folder, "damaged");
    expect(summary).toMatchObject({ accepted: 4, skipped: 5 });
    expect(summary.problems).toMatchObject([
      { file: join(folder, "link"), cause: "it does not exist" },
      { file: join(folder, "a.jsonl"), line: 2, cause: 'unknown record type "hologram"' },
      { file: join(folder, "a.jsonl"), line: 8, cause: "the last line is cut off" },
      { file: join(folder, "notes.txt"), cause: "it is of no known format" },
      { file: join(folder, "z.png") },
    ]);
  });

  test("a named file of no known format is an error that lists the formats", async () => {
    await expect(send(fileOf("notes.json", '{"hello":1}'))).rejects.toThrow(
      /notes.json.*Claude Code.*Codex.*OTLP.*CSV/,
    );
  });

  test("a cut-off gzip file gives what it holds", async () => {
    const calls = Array.from({ length: 2_000 }, (_, id) => ({ type: "call", skill: "packed", id }));
    const summary = await send(fileOf("calls.ndjson.gz", gzipSync(jsonLines(calls)).subarray(0, -100)), "packed");
    expect(summary.accepted).toBeGreaterThan(1_900);
    expect(summary.problems).toMatchObject([{ cause: expect.stringContaining("cut off") }]);
  });
});

test("a server that is busy again and again, or drops a connection, loses nothing", async () => {
  const refusals = [...Array(12).keys()].map((turn) => (turn % 2 ? 429 : 503));
  const waited: number[] = [];
  const front = createServer(async (request, response) => {
    const body = await buffer(request);
    const status = refusals.shift();
    waited.push(Date.now());
    if (status) return response.writeHead(status, { "Retry-After": refusals.length === 0 ? "1" : "0" }).end();
    const answer = await server.request("POST", request.url ?? "", body);
    return waited.length === 14 ? response.destroy() : response.writeHead(answer.status).end(await answer.text());
  });
  const api = Api.forBulk({ url: await listen(front), key: server.key });
  const file = fileOf("calls.jsonl", jsonLines(Array(2_500).fill({ type: "call", skill: "patient", agent: "busy" })));
  await importPaths(api, [file], { timezone: "UTC" }).finally(() => front.close());
  expect((await skillsOf("busy")).patient?.calls).toBe(2_500);
  expect((waited[12] ?? 0) - (waited[11] ?? 0)).toBeGreaterThanOrEqual(990);
});
