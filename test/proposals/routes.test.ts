import { afterAll, beforeAll, expect, test } from "vitest";
import { decideProposal } from "../../functions/prompts/decide-proposal.ts";
import { DAY_MS } from "../../schema/plain/days.ts";
import { type Proposal, ProposalList } from "../../schema/wire/proposals.ts";
import { callsDaily, callsOn, dateAgo, rewardsDaily } from "../support/calls.ts";
import { startServer, type TestServer } from "../support/server.ts";

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function about(subject: string, kind = "low_success", key?: string): Promise<Proposal[]> {
  const { proposals } = ProposalList.parse(await server.get(`/v1/proposals?subject=${subject}`, key));
  return proposals.filter((proposal) => proposal.kind === kind);
}

async function decide(subject: string, status: string): Promise<Proposal> {
  return server.json("PATCH", `/v1/proposals/${(await about(subject))[0]?.id}`, { status });
}

function callsNow(skill: string, ok: number, failed: number): Promise<unknown> {
  return server.send(callsOn(0, skill, { ok, failed, error: "disk full", time: Date.now() + 1 }));
}

test("a failing skill has one proposal, however often and however many jobs run", async () => {
  await callsNow("backup", 5, 15);
  await Promise.all(["proposals", "refresh", "report"].map((job) => server.post(`/v1/jobs/${job}`)));
  await callsNow("backup", 0, 5);
  const evidence = expect.stringMatching(/20 of .*25 calls.*disk full/);
  expect(await about("backup")).toMatchObject([{ status: "pending", priority: "critical", evidence }]);
  expect((await server.get("/v1/proposals?subject=backup&lang=zh")).proposals[0].title).toMatch(/\p{sc=Han}/u);
});

test("calls of one skill leave the proposals of others as they are, and resolve its own", async () => {
  await server.send([...callsOn(1, "mends", { ok: 3, failed: 4 }), ...callsOn(1, "stays", { failed: 9 })]);
  expect(await about("mends")).toMatchObject([{ status: "pending" }]);
  await callsNow("mends", 100, 0);
  expect(await about("mends")).toMatchObject([{ status: "resolved" }]);
  expect(await about("stays")).toMatchObject([{ status: "pending" }]);
});

test("a dismissed one returns only when things are clearly worse", async () => {
  await server.send(callsOn(1, "flaky", { ok: 35, failed: 15 }));
  await decide("flaky", "dismissed");
  await callsNow("flaky", 35, 15);
  expect(await about("flaky")).toMatchObject([{ status: "dismissed" }]);
  await callsNow("flaky", 0, 40);
  expect(await about("flaky")).toMatchObject([{ status: "pending" }, { status: "dismissed" }]);
});

test.each([
  ["helped", 50, 0, ["applied"]],
  ["no_change", 25, 25, ["pending", "applied"]],
  ["worse", 0, 50, ["pending", "applied"]],
  ["too_early", 2, 0, ["applied"]],
])("an applied fix is judged %s", async (verdict, ok, failed, statuses) => {
  await server.send([
    ...callsDaily([20, 3], verdict, { ok: 50 }),
    ...callsDaily([2, 1], verdict, { ok: 25, failed: 25 }),
  ]);
  expect((await decide(verdict, "applied")).fix).toMatchObject({ verdict: "too_early", before: { value: 0.5 } });
  await callsNow(verdict, ok, failed);
  const proposals = await about(verdict);
  expect(proposals.map(({ status }) => status)).toEqual(statuses);
  expect(proposals.at(-1)?.fix).toMatchObject({ verdict, after: { count: ok + failed } });
});

test("the duration to beat is that of the days before", async () => {
  await server.send([
    ...callsDaily([20, 8], "sluggish", { ok: 10, duration_ms: 600 }),
    ...callsDaily([7, 1], "sluggish", { ok: 10, duration_ms: 9_000 }),
  ]);
  await server.post("/v1/jobs/retention");
  const [{ id }] = await about("sluggish", "poor_performance");
  const { fix } = await server.json("PATCH", `/v1/proposals/${id}`, { status: "applied" });
  expect(fix.before.value).toBeCloseTo(9_000, 0);
});

test("low use and staleness spare tools and what was just installed", async () => {
  const longAgo = Date.now() - 200 * DAY_MS;
  await server.json("PUT", "/v1/skills/dusty", { installed_at: longAgo, updated_at: longAgo });
  await server.json("PUT", "/v1/skills/fresh", { installed_at: dateAgo(1), updated_at: longAgo });
  await server.send(callsDaily([60, 31], "wrench", { ok: 1, kind: "tool" }));
  const { proposals } = ProposalList.parse(await server.get("/v1/proposals?status=pending"));
  const fired = proposals.filter(({ subject }) => ["dusty", "fresh", "wrench"].includes(subject));
  expect(fired.map(({ subject, kind, priority }) => `${subject} ${kind} ${priority}`).sort()).toEqual([
    "dusty low_usage warning",
    "dusty outdated warning",
  ]);
});

test("a skill that does not exist gets one proposal, to create it", async () => {
  await server.send(callsOn(9, "ghost", { failed: 4, error: "Unknown skill: ghost" }));
  const { proposals } = await server.get("/v1/proposals?subject=ghost");
  expect(proposals).toMatchObject([{ title: "Create ghost, or stop asking for it" }]);
});

test("an agent's key gets proposals from its own calls alone", async () => {
  await server.send([
    ...callsOn(1, "shared", { failed: 8, agent: "ann", error: "no token" }),
    ...callsOn(1, "shared", { failed: 30, agent: "bob", error: "private matter" }),
  ]);
  const own = await server.get("/v1/proposals", await server.makeKey("agent", "ann"));
  expect(own.proposals).toContainEqual(expect.objectContaining({ subject: "shared", kind: "low_success" }));
  expect(JSON.stringify(own)).not.toMatch(/private matter|backup/);
});

test("a proposal that only one agent's calls fire can be dismissed, for that agent alone", async () => {
  await server.send([
    ...callsOn(0, "a/b", { agent: "小: one", ok: 0, failed: 20, time: Date.now() - 60_000 }),
    ...callsOn(0, "a/b", { agent: "many", ok: 900, time: Date.now() }),
  ]);
  const key = await server.makeKey("agent", "小: one");
  const [{ id }] = await about("a/b", "low_success", key);
  expect(id).toMatch(/^own:/);
  const dismiss = () => server.json("PATCH", `/v1/proposals/${id}`, { status: "dismissed" });
  expect(await dismiss()).toEqual(await dismiss());
  expect(await about("a/b", "low_success", key)).toMatchObject([{ status: "dismissed" }]);
});

test.each([
  ["validate", true, "info"],
  ["charge", false, "critical"],
])("where %s fails in runs whose success is %s, its proposal is %s", async (skill, success, priority) => {
  const events = Array.from({ length: 100 }, (_, at) => [
    { type: "run", id: skill + at, agent: skill, success: success || at % 2 === 0 },
    { type: "call", run_id: skill + at, agent: skill, skill, kind: "tool", success: at % 2 === 0 },
  ]);
  await server.send(events.flat());
  expect(await about(skill)).toMatchObject([{ priority }]);
});

test("a decision needs a known proposal and a known status", async () => {
  expect((await server.request("PATCH", "/v1/proposals/99999", { status: "applied" })).status).toBe(404);
  expect((await server.request("PATCH", "/v1/proposals/1", { status: "resolved" })).status).toBe(400);
});

test("pages give every proposal once, and of those that opened together the worst comes first", async () => {
  await server.send([...callsOn(0, "a-bad", { ok: 10, failed: 30 }), ...callsOn(0, "z-dead", { failed: 40 })]);
  const { proposals } = await server.get("/v1/proposals");
  expect(proposals[0]).toMatchObject({ subject: "z-dead", kind: "low_success" });
  let page = await server.get("/v1/proposals?limit=3");
  const paged = [...page.proposals];
  while (page.next_cursor) {
    page = await server.get(`/v1/proposals?limit=3&cursor=${page.next_cursor}`);
    paged.push(...page.proposals);
  }
  expect(paged).toEqual(proposals);
});

test("a proposal about an agent is judged by its reward on the days after", async () => {
  await server.send([
    ...rewardsDaily([20, 6], "writer", "user_rating", 4, { prompt_version: "good" }),
    ...rewardsDaily([20, 6], "writer", "user_rating", 2, { prompt_version: "poor" }),
  ]);
  await server.post("/v1/jobs/proposals");
  const [proposal] = await about("writer", "reward_pattern");
  await decideProposal({ db: server.db, now: Date.now() - 5 * DAY_MS }, proposal?.id ?? "", { status: "applied" });
  await server.send(rewardsDaily([4, 1], "writer", "user_rating", 4, { prompt_version: "good" }));
  const { proposals } = await server.get("/v1/proposals?subject=writer&status=applied");
  expect(proposals[0].fix).toMatchObject({
    verdict: "helped",
    reward: "user_rating",
    before: { value: 3 },
    after: { value: 4 },
  });
});

test("a transfer is judged by the calls of the agent that takes it", async () => {
  await server.send([
    ...callsDaily([10, 1], "scrape", { ok: 50, agent: "best", version: "2" }),
    ...callsDaily([10, 1], "scrape", { ok: 5, failed: 5, agent: "worst", version: "1" }),
  ]);
  await server.post("/v1/jobs/proposals");
  await server.json("PATCH", `/v1/proposals/${(await about("scrape", "transfer"))[0]?.id}`, { status: "applied" });
  await server.send(callsOn(0, "scrape", { ok: 30, agent: "worst", time: Date.now() + 1 }));
  expect(await about("scrape", "transfer")).toMatchObject([{ fix: { verdict: "helped", before: { value: 0.5 } } }]);
});
