import fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import { Report } from "../../schema/wire/reports.ts";
import { type Counts, expectedFor, realData, realEvents, SKIP_NOTE } from "../import/real-data.ts";
import { callsDaily, callsOn, dateAgo, rewardsDaily } from "../support/calls.ts";
import { startServer, type TestServer } from "../support/server.ts";

let server: TestServer;
beforeEach(async () => {
  server = await startServer();
});
afterEach(() => server.stop());

const report = async (path = "latest.json"): Promise<Report> => Report.parse(await server.get(`/v1/reports/${path}`));
const markdown = async (path = "latest.md"): Promise<string> =>
  (await server.request("GET", `/v1/reports/${path}`)).text();

test("the latest report needs no job, follows the data, and compares with the period before", async () => {
  expect((await report()).verdict).toBe("No calls have been recorded yet.");
  await server.send([
    ...callsDaily([59, 3], "broke", { ok: 10 }),
    ...callsDaily([2, 0], "broke", { failed: 10, error: "<img src=x> [a](b)" }),
    ...callsDaily([59, 0], "fine", { ok: 3, inferred: true }),
    ...callsDaily([59, 31], "left", { ok: 3 }),
  ]);
  expect(await report()).toMatchObject({
    historical: false,
    totals: { skills: 3, calls: 390, failures: 30, inferred: 90 },
    needs_attention: [{ name: "broke" }],
    top: [{ name: "fine" }],
    low_use: [{ name: "left" }],
    changes: [
      { name: "broke", change: "worse" },
      { name: "left", change: "quiet" },
    ],
    alerts: [{ subject: "broke", kind: "failures" }],
  });
  const text = await markdown();
  expect(text).toContain("**1 of 3 skills needs attention: broke. 1 alert is open.**");
  expect(text).toContain("no trouble seen");
  expect(text).not.toMatch(/[^\\]<img|[^\\]\[a/);
  expect((await report("latest.json?days=1")).totals.calls).toBe(13);
});

test("an import whose data merely ends proposes to archive only the skill that had fallen out of use", async () => {
  await server.send([
    ...callsDaily([130, 60], "daily", { ok: 1 }),
    ...callsOn(70, "seldom", { ok: 1 }),
    ...callsOn(120, "dropped", { ok: 1 }),
    ...callsOn(0, "trial", { ok: 1 }),
  ]);
  const expected = [{ kind: "low_usage", subject: "dropped" }];
  expect((await server.get("/v1/proposals")).proposals).toMatchObject(expected);
  expect((await report()).proposals).toMatchObject(expected);
});

test("after an import of old data, the report covers that data and says what to do", async () => {
  await server.send([
    ...callsDaily([200, 100], "old", { ok: 2 }),
    ...callsOn(100, "old", { failed: 9, error: "gone" }),
  ]);
  const expected = { historical: true, period: { from: dateAgo(200), to: dateAgo(100) }, totals: { calls: 211 } };
  expect(await report()).toMatchObject(expected);
  expect(await markdown()).toMatch(/most say: gone\n- To do: /);
  expect(await markdown()).toContain(`"the last 7 days" end on ${dateAgo(100)} (UTC).`);
  await server.post("/v1/jobs/health");
  await server.json("PATCH", "/v1/settings", { timezone: "Asia/Tokyo" });
  expect(await report()).toMatchObject(expected);
  expect((await report("latest.json?days=30")).verdict).toBe(
    `No calls in this period. The last was on ${dateAgo(100)} (UTC).`,
  );
});

test("a level that would mislead by itself has its caveat beside it", async () => {
  await server.send([
    ...callsOn(12, "idle-tool", { ok: 9, kind: "tool" }),
    ...callsOn(12, "idle-skill", { ok: 9 }),
    ...callsOn(0, "Bash", { ok: 20, failed: 20, kind: "tool" }),
    ...callsOn(0, "disliked", { ok: 20, satisfaction: 2 }),
  ]);
  const text = await markdown();
  expect(text).toMatch(/idle-tool +\| tool +\| 10\.0 healthy +\|/);
  expect(text).toMatch(/idle-skill .* 6\.0 watch \(low use\)/);
  expect(text).toMatch(/Bash .* 4\.2 warning \(routine exits\)/);
  expect(text).toMatch(/disliked .* 7\.9 watch/);
  expect(text).not.toContain("Spans such as");
  expect((await server.get("/v1/skills/idle-tool")).history.at(-2)).toMatchObject({ score: 10 });
});

test("archived reports are made once, keep their figures, and read in either language", async () => {
  await server.send([...callsOn(70, "a", { ok: 5 }), ...callsOn(0, "a", { failed: 5 })]);
  await server.post("/v1/jobs/report");
  const { id } = await server.post("/v1/reports", { days: 7 });
  expect((await server.post("/v1/reports", { days: 7 })).id).toBe(id);
  const { reports } = await server.get("/v1/reports");
  expect(reports).toMatchObject([{ id: "latest" }, { id }, { id: dateAgo(70).slice(0, 7), kind: "monthly" }]);

  await server.send(callsOn(0, "a", { ok: 1 }));
  expect((await report(`${id}.json`)).totals.calls).toBe(5);
  expect(await markdown(`${id}.md?lang=zh`)).toContain("5 次调用中有 5 次失败");
  await server.json("PATCH", "/v1/settings", { language: "zh" });
  expect((await report(`${id}.json`)).verdict).toContain("需要关注");
  expect(await markdown(`${id}.md?lang=en`)).not.toMatch(/\p{sc=Han}/u);
  expect((await server.request("GET", "/v1/reports/absent.md")).status).toBe(404);
});

test("a past month's report leaves out the skills that came after it", async () => {
  await server.send(callsOn(70, "called", { ok: 5 }));
  await server.json("PUT", "/v1/skills/called", {});
  await server.json("PUT", "/v1/skills/early", { installed_at: `${dateAgo(100)}T00:00:00Z` });
  await server.json("PUT", "/v1/skills/late", {});
  await server.post("/v1/jobs/report");
  const names = async (id: string): Promise<string[]> => (await report(`${id}.json`)).skills.map(({ name }) => name);
  expect(await names(dateAgo(70).slice(0, 7))).toEqual(["called", "early"]);
  expect(await names("latest")).toEqual(["called", "early", "late"]);
});

test("a report past the size of a row is stored whole", async () => {
  const names = Array.from({ length: 1_500 }, (_, index) => `${"技𠮷".repeat(60)}${index}`);
  await server.send(names.flatMap((name) => callsOn(0, name, { ok: 1 })));
  const built = await report();
  expect(await report()).toEqual(built);
  expect(built.skills.map(({ name }) => name).sort()).toEqual(names.sort());
}, 30_000);

test.skipIf(!realData)(
  `real runs give their counted calls and failures ${SKIP_NOTE}`,
  async () => {
    const expected: Counts = {};
    for (const [file, { tools }] of expectedFor<{ tools: Counts }>("runs")) {
      await server.send(realEvents(file));
      for (const [name, { calls, failures }] of Object.entries(tools)) {
        const sum = expected[name] ?? { calls: 0, failures: 0 };
        expected[name] = { calls: sum.calls + calls, failures: sum.failures + failures };
      }
    }
    const { skills } = await report();
    expect(Object.fromEntries(skills.map(({ name, calls, failures }) => [name, { calls, failures }]))).toEqual(
      expected,
    );
  },
  60_000,
);

test("the report says what skills cost, which tools fail under them, and which were never used", async () => {
  const step = (step: number, skill: string, kind: string, success: boolean) => ({
    type: "call",
    agent: "bot",
    run_id: "r",
    step,
    skill,
    kind,
    success,
  });
  const usage = (id: string, skill?: string) => ({
    type: "usage",
    id,
    run_id: "r",
    skill,
    input_tokens: 900,
    output_tokens: 100,
    cost_usd: 0.25,
  });
  await server.json("PUT", "/v1/skills/idle", { description: "Waits for a call. ".repeat(20) });
  await server.send([
    { type: "run", id: "r", agent: "bot" },
    ...[usage("1", "ship"), usage("2", "ship"), usage("3", "plan"), usage("4")],
    { ...usage("5", "plan"), model: "house-7b", cost_usd: null },
    ...[step(5, "git", "tool", true), step(4, "git", "tool", false), step(3, "ship", "skill", true)],
    ...[step(2, "git", "tool", true), step(1, "plan", "skill", true), step(0, "git", "tool", false)],
  ]);
  expect((await report()).skill_use).toEqual({
    costs: [
      { name: "ship", tokens: 2_000, cost_usd: 0.5, unpriced_tokens: 0 },
      { name: "plan", tokens: 2_000, cost_usd: 0.25, unpriced_tokens: 1_000 },
    ],
    failing_tools: [{ skill: "ship", tool: "git", calls: 2, failures: 1 }],
    sampled: false,
  });
  expect(await markdown()).toContain("0.25 + 1,000 tokens unpriced");
  expect(await markdown()).toMatch(/git \(1 of 2\).*1 skill installed and never called, taking about \d+ tokens/s);
});

test("old runs without any call still make a report", async () => {
  await server.send(rewardsDaily([91, 90], "bot", "user_rating", 4));
  const verdict = "20 runs by 1 agent, with no calls of skills or tools.";
  expect(await report()).toMatchObject({ verdict, historical: true, period: { to: dateAgo(90) } });
});

test("extreme values stop no job, and leave no NaN in the report", async () => {
  await server.send([
    ...callsDaily([20, 3], "instant", { ok: 10, duration_ms: 0 }),
    ...callsDaily([2, 0], "instant", { ok: 10, duration_ms: 1e9 }),
    ...callsOn(30_000, "ancient", { failed: 9 }),
    ...callsOn(-1, "early", { failed: 9 }),
    ...callsDaily([20, 0], "unsure", { ok: 5, success: null, satisfaction: 1 }),
    ...rewardsDaily([20, 3], "constant", "__proto__", 0),
    ...rewardsDaily([20, 3], "huge", "roi", 1e15),
    ...rewardsDaily([2, 1], "huge", "roi", -1e15),
  ]);
  for (const job of ["health", "proposals", "report", "refresh"]) await server.post(`/v1/jobs/${job}`);
  expect((await report()).needs_attention.map(({ name }) => name).sort()).toEqual(["instant", "unsure"]);
  for (const query of ["", "?lang=zh", "?days=1", "?days=3660"]) {
    expect(await markdown(`latest.md${query}`)).not.toMatch(/NaN|undefined|Infinity|null/);
  }
});

test("the latest report, renewed for the skills that were called, equals one that is made whole", async () => {
  const names = ["a", "b", "数据", "plugin:c"];
  const calls = fc
    .tuple(fc.integer({ min: 0, max: 70 }), fc.constantFrom(...names), fc.nat(12), fc.nat(12), fc.boolean())
    .map(([daysAgo, name, ok, failed, isTool]) =>
      callsOn(daysAgo, name, {
        ok: ok + 1,
        failed,
        error: "timed out",
        kind: isTool ? "tool" : "skill",
        satisfaction: 4,
      }),
    );
  await server.json("PUT", "/v1/skills/never-called", { description: "Registered only." });
  await server.send(callsOn(0, "a", { ok: 1 }));
  for (const [step, events] of fc.sample(calls, { numRuns: 30, seed: 1 }).entries()) {
    await server.send(events);
    if (step % 7 === 6) await server.post("/v1/jobs/retention");
    const renewed = await report();
    expect(renewed).toEqual({ ...(await report("latest.json?days=30")), generated_at: renewed.generated_at });
  }
});
