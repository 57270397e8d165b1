import { expect, test } from "vitest";
import { describeIssues } from "../../clients/cli/terminal/issues.ts";
import { correctionIn } from "../../schema/issues/find/corrections.ts";
import { failedTest } from "../../schema/issues/find/known-errors.ts";
import { findSightings } from "../../schema/issues/sightings.ts";
import { signalsOf } from "../../schema/issues/signals.ts";
import { brokenRule } from "../../schema/rules/lint-rules.ts";
import { presentIssue } from "../../schema/wording/issues.ts";
import { call, failed, inFive, issuesOf, ran, red, work } from "./works.ts";

test.each([
  ["src/a.ts(3,7): error TS2345: Argument of type", "TS2345"],
  ["main.go:41:8: Error return value is not checked (errcheck)", "errcheck"],
  ["12:5  error  'x' is never used  no-unused-vars", "no-unused-vars"],
  ["src/a.ts:2:1 lint/style/useConst  FIXABLE", "lint/style/useConst"],
  ["Exit code 1: F401 [*] `os` imported but unused", "F401"],
  ["--- FAIL: TestCheckout (0.01s)", undefined],
])("the rule that %s breaks is %s", (error, rule) => expect(brokenRule(error)).toBe(rule));

test("corrections in other words are alike, and a turn of phrase is none", () => {
  expect(correctionIn("Please stop adding comments.")?.key).toBe(correctionIn("No, don't add a comment")?.key);
  expect(correctionIn("Don't worry about it. I don't know why.")).toBeUndefined();
  expect(inFive({ task: "Do not add markdown.", beginsSession: true })).toEqual([]);
  expect(inFive({ task: "Never do that again." })).toEqual([]);
  expect(inFive({ task: "don't update the changelog" })).toMatchObject([{ cause: "correction", fix: null }]);
  expect(inFive({ task: "don't forget to update the changelog" })).toMatchObject([{ cause: "reminder" }]);
  expect(inFive({ task: "do not commit this file" })).toMatchObject([{ fix: null }]);
  expect(inFive({ task: "no, don't commit yet!" })[0]?.fix?.text).toBe(
    "Commit or push only when the user asks for it.",
  );
  expect(inFive({ task: "no, use pnpm not npm" })).toMatchObject([
    { kind: "correction", quotes: ["no, use pnpm not npm"], fix: { text: "Use `pnpm`, not `npm`." } },
  ]);
});

test("a test that is run after each edit is no loop, and two calls in turn are one", () => {
  const round = (edit: number) => [call({ name: "Edit", digest: edit }), call({ action: "npm test", digest: 7 })];
  expect(signalsOf(work(0, { calls: [1, 2, 3, 4].flatMap(round) }))).toEqual([]);
  expect(signalsOf(work(0, { calls: [1, 1, 1, 1].flatMap(round) }))).toEqual(["loop"]);
});

test("a cache that a pause let expire costs what a hit would have saved", () => {
  const request = { time: Date.UTC(2026, 0), model: "claude-sonnet-4-5", outputTokens: 0, costUsd: null };
  const requests = [{ ...request, inputTokens: 100_000, cacheWriteTokens: 100_000, idleMs: 900_000 }];
  const [issue] = inFive({ requests });
  expect(issue).toMatchObject({ kind: "waste", cause: "cache_rebuild", calls: 5 });
  expect(issue?.cost_usd).toBeCloseTo(5 * (0.375 - 0.03));
});

test("unused skills are one issue, whether a transcript or a scan lists them", () => {
  const calls = [call({ name: "docs:write", kind: "skill" })];
  const [listed] = inFive({ calls, metadata: { listed: { skills: { write: 10, tidy: 20, deploy: 30 } } } });
  const [scanned] = inFive({ calls }, new Map(Object.entries({ write: 10, tidy: 20, deploy: 30 })));
  for (const issue of [listed, scanned])
    expect(issue).toMatchObject({ id: listed?.id, names: ["deploy", "tidy"], tokens: 50 });
});

test("a broken hook is one issue, whether or not its words were kept", () => {
  const hook = (event: string, error: string) => ({ event, error, count: 1, failures: 1 });
  const hooks = [hook("Stop", "Exit code 127"), hook("Notification", "Exit code 127: sh: 1: bell: not found")];
  expect(inFive({ metadata: { hooks } })).toMatchObject([{ calls: 10, error: hooks[1]?.error }]);
});

test("waste takes at most three of the first ten places", () => {
  const slow = ["a", "b", "c", "d", "e"].map((task) => call({ action: `make ${task}`, durationMs: 40_000 }));
  const broken = Array.from("fghijklmn", (task) => failed(`make ${task}`, "It broke"));
  const issues = issuesOf(Array.from({ length: 20 }, (_, index) => work(index, { calls: index < 2 ? broken : slow })));
  expect(
    issues
      .map(({ kind }) => kind === "waste")
      .slice(0, 10)
      .filter(Boolean),
  ).toHaveLength(3);
  expect(issues).toHaveLength(14);
});

test("no run has more than a few sightings, however much goes wrong in it", () => {
  const calls = Array.from({ length: 2_000 }, (_, index) => failed(`tool${index}`, "It broke"));
  expect(findSightings(work(0, { calls }))).toHaveLength(24);
});

test("a coding agent that names no project may read many files in a row", () => {
  const calls = Array.from({ length: 8 }, () => call({ name: "Read" }));
  expect(inFive({ project: null, calls })).toEqual([]);
  expect(inFive({ agent: "renamed", calls })).toEqual([]);
  expect(inFive({ agent: "desk", project: null, calls })).toMatchObject([{ cause: "streak", fix: null }]);
  expect(inFive({ agent: "desk", project: null, calls, error: "Max turns" })).toMatchObject([{ cause: "loop" }]);
});

test("an agent that names a project is no coding agent for that", () => {
  const calls = [call({ name: "lookup_order", outcome: "failed", error: "Order 7 is archived" })];
  expect(inFive({ agent: "desk", hasTask: true, calls })).toMatchObject([{ answered_anyway: 5, fix: { file: null } }]);
  expect(inFive({ agent: "desk", hasTask: true, answerLength: 0 })).toMatchObject([{ cause: "no_answer" }]);
});

test("what a hook blocks is not the person's doing, nor the skill's", () => {
  const blocked = call({
    name: "Agent",
    outcome: "refused",
    byRule: true,
    said: "Hook PreToolUse:Agent denied this tool",
  });
  const calls = [call({ name: "deliver", kind: "skill" }), blocked];
  expect(inFive({ calls })).toMatchObject([{ cause: "blocked_action", error: blocked.said, quotes: [] }]);
  expect(signalsOf(work(0, { calls }))).toEqual([]);
});

test("a step that is asked for in other words is one reminder, and a go-ahead is none", () => {
  const tasks = ["commit and update the changelog", "Thanks. Please update @CHANGELOG.md too", "ok update changelog"];
  expect(issuesOf(tasks.map((task, index) => work(index, { task })))).toMatchObject([
    {
      cause: "reminder",
      sessions: 3,
      fix: { text: "Before you say that you are done, add the change to the changelog." },
    },
  ]);
  for (const task of [
    "commit and push the changes",
    "create a PR",
    "run the tests",
    "why did you update it?",
    "no need to update the changelog",
  ]) {
    expect(inFive({ task })).toEqual([]);
  }
  expect(inFive({ task: "now run `make verify`" })[0]?.fix?.text).toMatch(/done, run `make verify`\.$/);
  expect(inFive({ task: "now run `make deploy`" })).toMatchObject([{ cause: "reminder", fix: null }]);
  expect(inFive({ task: tasks[0], beginsSession: true })).toEqual([]);
  expect(inFive({ task: "please check my order", agent: "desk", project: null })).toEqual([]);
});

test("a test that is red in many sessions is named, and goes ahead of ever new ones", () => {
  const calls = (index: number) => [
    red("make build", `Build failed in step ${index}`),
    red("make test", "(fail) cart > adds tax"),
  ];
  const [first, second] = issuesOf([1, 2, 3, 4].map((index) => work(index, { calls: calls(index) }))).map((issue) =>
    presentIssue(issue),
  );
  expect(first?.title).toBe("`make test` is red, most often on the test “cart > adds tax”");
  expect(first?.evidence).toContain("The same one fails in 4 sessions");
  expect(second?.title).toBe("`make build` is red");
});

test.each([
  "FAIL shop/cart 2.7s",
  "FAIL shop/cart [build failed]",
  "(fail) (unnamed)",
  "× Some errors were emitted while running checks.",
])("%s names no test", (error) => expect(failedTest(error)).toBeUndefined());

test("tests that time out are one issue, which names them", () => {
  const calls = [red("npm test", "Exit code 1: FAIL Cart > loads - Timeout of 2000ms exceeded")];
  expect(inFive({ calls })).toMatchObject([
    { cause: "slow_test", error: "Timeout of 2000ms exceeded", commonest: [{ name: "Cart > loads" }] },
  ]);
});

test("one trouble of the checkout is one issue, whichever command meets it", () => {
  const error = "fatal: 'main' is already used by worktree at '/a'";
  const calls = [failed("git checkout", error), ran("ls"), failed("gh pr merge", `failed to run git: ${error}`)];
  expect(inFive({ calls })).toMatchObject([{ cause: "failure", calls: 10 }]);
});

test.each([
  ["claude-code", "CLAUDE_CODE_AUTO_COMPACT_WINDOW"],
  ["codex", "model_auto_compact_token_limit"],
  ["opencode", "Compact the session sooner"],
])("a long context of %s is mended with %s", (agent, setting) => {
  const requests = [{ time: 0, model: null, inputTokens: 250_000, outputTokens: 0, costUsd: 0.5, idleMs: null }];
  expect(inFive({ agent, requests }).map((issue) => presentIssue(issue).evidence)).toEqual([
    expect.stringContaining(setting),
  ]);
});

test("what has stopped long ago says so, and goes behind what goes on", () => {
  const calls = (index: number) =>
    index < 10 ? [failed("make old", "It broke")] : index % 10 === 9 ? [failed("make new", "It broke")] : [];
  const issues = issuesOf(Array.from({ length: 50 }, (_, index) => work(index, { calls: calls(index) })));
  expect(issues.map(({ action }) => action)).toEqual(["make new", "make old"]);
  expect(issues.map((issue) => /last seen on [^.]*/.exec(presentIssue(issue).evidence)?.[0])).toEqual([
    undefined,
    "last seen on 1970-01-10 (UTC), 40 sessions ago",
  ]);
});

test("no line is written for a path that is no longer asked for", () => {
  const missing = (index: number) => [
    failed("cat", `cat: ${index < 10 ? "old" : index}.md: No such file or directory`),
  ];
  expect(issuesOf(Array.from({ length: 50 }, (_, index) => work(index, { calls: missing(index) })))).toMatchObject([
    { commonest: [], fix: null },
  ]);
});

test("a plugin is named only if nothing of it was called", () => {
  const skills = Object.fromEntries(
    ["mail:send", "mail:read", "docs:write", "docs:lint", "db:a", "db:b"].map((name) => [name, 10]),
  );
  const calls = [call({ name: "docs:write", kind: "skill" }), call({ name: "mcp__plugin_db_db__query" })];
  expect(inFive({ calls, metadata: { listed: { skills } } })).toMatchObject([{ commonest: [{ name: "mail" }] }]);
});

test("a habit's figures are one project's only if it hit no other", () => {
  const calls = [failed("ls", "zsh:1: no matches found: *.md")];
  const hitting = (hit: number[]) =>
    issuesOf(
      [...Array(30).keys()].map((index) =>
        work(index, { project: index < 10 ? "shop" : "blog", calls: hit.includes(index) ? calls : [] }),
      ),
    );
  expect(hitting([1, 2, 3, 4, 5])).toMatchObject([{ project: "shop", sessions: 5, total_sessions: 10 }]);
  const [spread] = hitting([1, 2, 3, 4, 5, 20]).map((issue) => presentIssue(issue));
  expect(spread).toMatchObject({ project: null, evidence: expect.stringMatching(/^In 6 of 30 sessions: /) });
});

test("ways of running the tests that are refused are one issue", () => {
  const calls = ["make test", "make test-all"].map((action) => call({ action, outcome: "refused", said: "too slow" }));
  expect(inFive({ calls })).toMatchObject([
    { fix: { text: "Leave `make test` or `make test-all` to the user, unless they ask you for it." } },
  ]);
});

test("the terminal sets apart what is listed only because little else goes wrong", () => {
  const calls = (index: number) => [failed(index < 30 ? "make all" : "make docs", "It broke")];
  const works = [...Array(100).keys()].map((index) => work(index, { time: 0, calls: index < 32 ? calls(index) : [] }));
  const issues = issuesOf(works).map((issue) => presentIssue(issue));
  expect(describeIssues({ issues, edits: [] })).toMatch(
    /^1\. `make all`.*\n\nThese are rare or cheap:\n\n2\. `make docs`/s,
  );
});
