import { range } from "d3-array";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startServer, type TestServer } from "../support/server.ts";

let server: TestServer;
const START = Date.now() - 20 * 86_400_000;
/** More than are counted, so that sorting walks the index. Values tie, are missing, and are close together. */
const MANY = range(10_300).map((index) => ({
  type: "run",
  id: `many-${index}`,
  agent: "many",
  time: START + ((index * 7_919) % 10_300) * 300,
  release: `1.${index % 100}`,
  cost_usd: index % 3 === 0 ? undefined : index % 5 === 0 ? 0 : 1 + ((index * 31) % 997) / 1e4,
  duration_ms: index % 20 === 0 ? index % 1_700 : undefined,
  ...(index % 7 === 0 && { success: false, error: "boom" }),
}));

beforeAll(async () => {
  server = await startServer();
  const run = (id: string, fields: object) => ({ type: "run", id, agent: "shop", ...fields });
  await server.send([
    ...MANY,
    run("a", { task: "Refund order #W17", output: "Done.\nSorry", user: "ann@example.com", environment: "prod" }),
    run("b", { task: "请帮我退款", output: { answer: ["Café closed"] }, session: "s1", project: "web" }),
    run("c", { task: "refund", success: false, error: "KeyError: 'sku'", session: "s1" }),
    { type: "call", skill: "lookup", run_id: "a", agent: "shop", success: true },
    { type: "call", skill: "lookup", run_id: "c", agent: "shop", success: false, error: "No such order" },
  ]);
}, 120_000);
afterAll(() => server.stop());

const list = (query: Record<string, string>) => server.get(`/v1/runs?${new URLSearchParams(query)}`);
const ids = async (query: Record<string, string>) =>
  (await list(query)).runs.map(({ id }: { id: string }) => id).sort();

test.for<[Record<string, string>, string[]]>([
  [{ q: "REFUND" }, ["a", "c"]],
  [{ q: "sorry #w17" }, ["a"]],
  [{ q: "退款" }, ["b"]],
  [{ q: "款退" }, []],
  [{ q: "café" }, ["b"]],
  [{ q: "keyerror" }, ["c"]],
  [{ q: '" OR * %' }, []],
  [{ user: "ann@example.com" }, ["a"]],
  [{ session: "s1" }, ["b", "c"]],
  [{ session: "s1", project: "web" }, ["b"]],
  [{ environment: "prod" }, ["a"]],
  [{ tool: "lookup" }, ["a", "c"]],
  [{ failed_tool: "lookup", sort: "cost" }, ["c"]],
  [{ agent: "shop", signal: "crashed" }, ["c"]],
])("%o finds %o", { timeout: 120_000 }, async ([query, expected]) => {
  expect(await ids(query)).toEqual(expected);
});

test("a figure's own runs can be listed: those that verdicts count, and those that an experiment assigned", async () => {
  const run = (id: string, agent: string, fields = {}) => ({ type: "run", id, agent, model: "m", ...fields });
  await server.send([
    run("live", "mixed", { assignment: "12.ab" }),
    run("later", "mixed", { assignment: "120.ab" }),
    run("tried", "mixed", { environment: "Staging" }),
    run("drafted", "draft", { environment: "dev" }),
  ]);
  expect(await ids({ model: "m" })).toEqual(["drafted", "later", "live", "tried"]);
  expect(await ids({ model: "m", judged: "true", sort: "cost" })).toEqual(["drafted", "later", "live"]);
  expect(await ids({ model: "m", judged: "true", environment: "Staging" })).toEqual(["tried"]);
  expect((await list({ judged: "true", sort: "duration", limit: "3" })).runs).toHaveLength(3);
  expect(await ids({ experiment: "12" })).toEqual(["live"]);
});

test("the total is exact up to 10,000, and an issue lists its runs", async () => {
  expect(await list({ release: "1.7", limit: "5" })).toMatchObject({ total: 103, total_capped: false });
  expect(await list({})).toMatchObject({ total: 10_000, total_capped: true });
  const [issue] = (await server.get("/v1/issues?agent=many")).issues;
  expect((await list({ issue: issue.id })).total).toBe(issue.runs);
});

test.for([
  ["time", "time"],
  ["cost", "cost_usd"],
  ["duration", "duration_ms"],
  ["concern", "concern"],
] as const)("pages by %s hold each run once, largest first", { timeout: 120_000 }, async ([sort, field]) => {
  for (const [filter, total, limit] of [
    [{ agent: "many" }, MANY.length, "999"],
    [{ release: "1.20" }, 103, "40"],
  ] as const) {
    const runs = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await list({ ...filter, sort, limit, ...(cursor && { cursor }) });
      runs.push(...page.runs);
      cursor = page.next_cursor;
    }
    expect([runs.length, new Set(runs.map(({ id }) => id)).size]).toEqual([total, total]);
    const values = runs.map((run) => (field === "time" ? Date.parse(run.time) : (run[field] ?? -1)));
    expect(values).toEqual(values.toSorted((first, second) => second - first));
  }
});

test("a run that is corrected or erased is no longer found by what it was", async () => {
  await server.send([{ type: "run", id: "d", agent: "shop", task: "alpha", time: START }]);
  expect(await ids({ q: "alpha" })).toEqual(["d"]);
  await server.send([{ type: "run", id: "d", agent: "shop", task: "beta", time: START + 60_000 }]);
  expect([await ids({ q: "alpha" }), await ids({ q: "beta" })]).toEqual([[], ["d"]]);
  await server.json("DELETE", "/v1/runs/d");
  expect((await list({ q: "beta" })).total).toBe(0);
});

test.for(["/v1/runs?agnet=shop", "/v1/skills?days=7&agnet=shop", "/v1/settings?agnet"])(
  "%s is refused",
  async (path) => {
    const answer = await server.request("GET", path);
    expect([answer.status, await answer.text()]).toEqual([400, expect.stringContaining("agnet")]);
  },
);
