import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { sortCauses } from "../../schema/issues/attention.ts";
import { DAY_MS } from "../../schema/plain/days.ts";
import { startServer, type TestServer } from "../support/server.ts";
import { fails, repeat, session, works } from "./sessions.ts";

let server: TestServer;
const NO_TARGET = "make: *** No rule to make target 'check'.  Stop.";
const slip = [fails("make check", NO_TARGET), works("make test")];
const ordinary = Array(20).fill(works("ls"));
const latest = () => server.get("/v1/reports/latest.json");
const issueOf = async (project: string) => (await server.get(`/v1/issues?project=${project}`)).issues[0];
const mark = (id: string, status: string) => server.json("PATCH", `/v1/issues/${id}`, { status });

beforeAll(async () => {
  server = await startServer();
  await server.send(repeat(60, (index) => session(index * 4, [...(index % 3 ? [] : slip), ...ordinary])));
});
afterAll(() => server.stop());

test("a report has the issues, and its verdict names them though every score is good", async () => {
  const report = await latest();
  expect(report.needs_attention).toEqual([]);
  expect(report.issues).toEqual((await server.get("/v1/issues")).issues);
  expect(report.verdict).toBe("1 issue needs attention: it is in 20 of 60 sessions.");
  const markdown = await (await server.request("GET", "/v1/reports/latest.md")).text();
  expect(markdown).toMatch(
    /## Needs attention\n\n### .*make check.*\n\n- In 20 of 60.*\n- Add to CLAUDE.md:\n\n {6}Run `make test`/,
  );
});

test("a mark changes the status at once, and an issue that comes back has regressed", async () => {
  const { id } = await issueOf("shop");
  await mark(id, "ignored");
  expect(await latest()).toMatchObject({
    verdict: expect.stringMatching(/^Nothing needs/),
    issues: [{ status: "ignored" }],
  });
  await mark(id, "fixed");
  expect(await issueOf("shop")).toMatchObject({
    status: "fixed",
    proof: { change: "mark", verdict: "too_early", before: { sessions: 20, total: 60 } },
  });
  await server.send(repeat(2, () => session(-1.001, slip)));
  expect((await issueOf("shop")).status).toBe("regressed");
  await mark(id, "open");
  expect(await issueOf("shop")).toMatchObject({ status: "open", proof: null });
  expect((await server.request("PATCH", "/v1/issues/none", { status: "fixed" })).status).toBe(404);
});

test("an edit of a skill that a scan dated is judged on the skill's issue", async () => {
  const broken = { kind: "skill", skill: "publish", outcome: "failed", error: "no template" };
  const well = { kind: "skill", skill: "publish", outcome: "succeeded" };
  await server.send(
    repeat(80, (index) => session(index * 6, [index > 42 && index % 2 ? broken : well], { project: "blog" })),
  );
  await server.json("PUT", "/v1/skills/publish", { updated_at: Date.now() - 10 * DAY_MS });
  expect(await issueOf("blog")).toMatchObject({ status: "fixed", proof: { change: "edit", verdict: "helped" } });
});

test.each([
  ["ended", 0, /^## Did the fixes help\?\n\n- \*\*.*ended.*\n.*It helped.*\n.*ended still scores/m],
  ["eased", 4, /^### .*eased.*\n\n- .*It helped.*\n- eased · skill/m],
])("failures that a fix has %s show once, with the skill's score", async (skill, failingOfTen, shown) => {
  const own = await startServer();
  onTestFinished(own.stop);
  const call = (isFailed: boolean) => ({
    kind: "skill",
    skill,
    success: !isFailed,
    ...(isFailed && { error: "no template" }),
  });
  const afterFix = (index: number) => session(index * 1.5 + 1, [call(index % 10 < failingOfTen)]);
  const beforeFix = (index: number) => session(index * 2 + 120, [call(index % 10 > 0 || failingOfTen > 0)]);
  await own.send([...repeat(failingOfTen ? 40 : 8, afterFix), ...repeat(200, beforeFix)]);
  await own.json("PUT", `/v1/skills/${skill}`, { updated_at: Date.now() - 4 * DAY_MS });
  const report = await own.get("/v1/reports/latest.json");
  expect(report).toMatchObject({ needs_attention: [{ name: skill }], issues: [{ proof: { verdict: "helped" } }] });
  expect(report.verdict).toMatch(failingOfTen ? /^eased needs attention/ : /^Nothing needs attention/);
  const markdown = await (await own.request("GET", "/v1/reports/latest.md")).text();
  expect(markdown).toMatch(shown);
  expect(markdown.match(/It helped/g)).toHaveLength(1);
  expect(/^## (Needs attention|Proposals)/m.test(markdown)).toBe(failingOfTen > 0);
});

test.each([
  ["helped", [], 0],
  ["helped", ["again"], 1],
  ["too_early", [], 1],
])(
  "with an applied proposal that is judged %s and the pending ones %j, %i skills need attention",
  (verdict, pending, count) => {
    const proposal = { kind: "low_success", subject: "sync", subject_kind: "skill", findings: [] };
    const skill = {
      name: "sync",
      kind: "skill",
      successes: 8,
      failures: 90,
      health: { findings: [{ kind: "failing" }] },
    };
    const report = {
      issues: [],
      alerts: [],
      needs_attention: [skill],
      proposals: pending.map(() => proposal),
      fixes: [{ ...proposal, fix: { verdict } }],
    };
    const { attention, troubled, fixes } = sortCauses(report as never);
    expect([attention.length, troubled.length]).toEqual([count, count]);
    expect(attention.filter(({ helped }) => helped).length + fixes.length).toBe(1);
  },
);

test("a broken tool shows once, with its issue and its score", async () => {
  const call = { skill: "lookup", outcome: "failed", error: "orders of ada are private" };
  await server.send(
    repeat(30, (index) => session(index, [call], { agent: "support", project: undefined, user: "ada" })),
  );
  const entries = sortCauses(await latest()).attention.filter((entry) => JSON.stringify(entry).includes("lookup"));
  expect(entries).toMatchObject([{ issue: { subject: "lookup" }, skill: { name: "lookup" } }]);
});

test("a shared report has the counts, and no error, command, project, quote, user or run", async () => {
  const turns = ["Tidy up.", "Stop renaming zebras."];
  await server.send(
    repeat(3, (index) => turns.flatMap((task) => session(index, [], { task, session: `talk-${index}` }))),
  );
  expect(JSON.stringify(await latest())).toContain("zebras");
  for (const format of ["json", "md"]) {
    const shared = await (await server.request("GET", `/v1/reports/latest.${format}?shareable=true`)).text();
    expect(shared).toContain("In 30 of 30");
    expect(shared).not.toMatch(/zebras|make check|No rule|\bada\b|shop|run-\d|session-/);
  }
});

test("an archived report keeps no quote, and loses the issues of what is erased", async () => {
  const { id, issues } = await server.post("/v1/reports");
  expect(JSON.stringify(issues)).toMatch(/orders of ada/);
  await mark(issues.find(({ subject }: { subject: string }) => subject === "lookup").id, "ignored");
  await server.json("DELETE", "/v1/agents/support");
  const archived = JSON.stringify(await server.get(`/v1/reports/${id}.json`));
  expect(archived).toContain("make check");
  expect(archived).not.toMatch(/zebras|orders of ada|support/);
  expect((await server.d1.prepare("SELECT * FROM issue_marks").all()).results).toEqual([]);
});
