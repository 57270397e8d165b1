import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { writeJournal } from "../../clients/cli/fixes/journal.ts";
import { findCauses } from "../../clients/cli/fixes/lines.ts";
import { planFixes } from "../../clients/cli/fixes/plan.ts";
import { planUndo } from "../../clients/cli/fixes/undo.ts";
import { choreIn } from "../../schema/issues/chores.ts";
import type { Issue } from "../../schema/wire/issues.ts";

let home: string;
let root: string;
beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), "fix-")));
  root = join(home, "shop");
  mkdirSync(root);
  for (const name of ["HOME", "AGENTVITALS_HOME"]) vi.stubEnv(name, home);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

const TEXT = "Run `make test`; there is no `make check` here.";
const RULE = `- ${TEXT} <!-- agentvitals:abc -->`;
const FIX = { file: "CLAUDE.md", text: TEXT, skill: null, prompt: null };
const instead = (tried: string, worked: string) => ({ how: "instead", tried, worked, sessions: 5 });
const issueWith = (fields: object = {}) =>
  ({
    ...{ id: "abc", cause: "failure", status: "open", project: "shop", agent: "claude-code", subject: "Bash" },
    ...{ action: "make check", error: "No rule to make target 'check'", commonest: [], proof: null, fix: FIX },
    worked_next: instead("make check", "make test"),
    ...fields,
  }) as unknown as Issue;

const read = (name: string) => readFileSync(join(root, name), "latin1");
function put(name: string, bytes: string) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), bytes, "latin1");
}
function fix(issue = issueWith()) {
  const { drafts, fixes, leftOut } = planFixes({ name: "shop", root }, [issue], false);
  drafts.write();
  if (fixes.length > 0) writeJournal([{ root, time: 0, fixes, files: drafts.changes(), isMarked: false }]);
  return leftOut.map(({ reason }) => reason).join("\n");
}
const undo = () => planUndo(root, []).drafts.write();

test.each([
  ["# Shop\n", "\n", "\n"],
  ["\xef\xbb\xbf# Caf\xe9\r\n\r\ntext  ", "\r\n\r\n", "\r\n"],
  ["", "", "\n"],
])("%j keeps its bytes, gets the rule once, and is restored", (bytes, gap, end) => {
  put("CLAUDE.md", bytes);
  fix();
  expect(fix(issueWith({ fix: { ...FIX, text: "Other words." } }))).toMatch(/has a rule for it already/);
  expect(read("CLAUDE.md")).toBe(`${bytes}${gap}## Lessons from past sessions${end}${end}${RULE}${end}`);
  undo();
  expect(read("CLAUDE.md")).toBe(bytes);
});

test("undoing removes a file that it made, and keeps what a person has added since", () => {
  fix();
  undo();
  expect(readdirSync(root)).toEqual([]);
  put("CLAUDE.md", "Run `make check`.\n");
  fix();
  put("CLAUDE.md", `# New\n${read("CLAUDE.md")}`);
  undo();
  expect(read("CLAUDE.md")).toBe("# New\nRun `make check`.\n");
});

test("a link and a lone import lead to AGENTS.md, and a link out of the project is left alone", () => {
  put("AGENTS.md", "# All\n");
  put("CLAUDE.md", "@AGENTS.md\n");
  fix();
  expect([read("CLAUDE.md"), read("AGENTS.md").includes(RULE)]).toEqual(["@AGENTS.md\n", true]);
  put("CLAUDE.md", "@AGENTS.md\nMore.\n");
  expect(fix()).toMatch(/AGENTS.md:5 has a rule/);
  undo();
  symlinkSync("AGENTS.md", join(root, "GEMINI.md"));
  fix(issueWith({ fix: { ...FIX, file: "GEMINI.md" } }));
  expect(read("AGENTS.md")).toContain(RULE);
  rmSync(join(root, "CLAUDE.md"));
  put("../notes.md", "mine");
  symlinkSync("../notes.md", join(root, "CLAUDE.md"));
  expect(fix()).toMatch(/link to a file outside/);
});

test("a skill's fix goes to its SKILL.md, and another project's goes nowhere", () => {
  expect(fix(issueWith({ project: "blog" }))).toBe("it belongs to the project blog");
  put(".claude/skills/ship/SKILL.md", "1. Run `make check`.\n");
  fix(issueWith({ fix: { ...FIX, file: "SKILL.md", skill: "ship" } }));
  expect(read(".claude/skills/ship/SKILL.md")).toMatch(/^1. Run `make test`.\n\n## Lessons/);
  expect(readdirSync(root)).toEqual([".claude"]);
});

test("issues that are fixed keep their places among the first ten", () => {
  const fixed = Array(10).fill(issueWith({ id: "old", status: "fixed" }));
  expect(planFixes({ name: "shop", root }, [issueWith(), ...fixed], false).fixes).toEqual([]);
});

const python = {
  cause: "missing_command",
  commonest: [{ name: "python" }],
  worked_next: instead("python a.py", "python3 a.py"),
};
const path = {
  cause: "missing_path",
  commonest: [{ name: "docs/api.md" }],
  worked_next: instead("docs/api.md", "api.md"),
};
const pytest = { action: "pytest", error: "No module", worked_next: instead("pytest", "uv run pytest") };
const push = { action: "git push", error: "rejected", worked_next: instead("git push", "git pull") };

test.each([
  [{}, "Always run `make check` first; do not skip it.", ["Always run `make test` first; do not skip it."]],
  [{}, "Never run `make check`.", []],
  [{}, "`make check` is broken.", []],
  [{}, "Run `make check-types` and `cmake check`.", []],
  [python, "Our python code: `python b.py`", ["Our python code: `python3 b.py`"]],
  [python, "```python\npython b.py\n```", ["python3 b.py"]],
  [path, "See ./docs/api.md.", ["See ./api.md."]],
  [path, "Write it to docs/api.md, not old/docs/api.md", []],
  [pytest, "Test with `uv run pytest`.", []],
  [pytest, "Test with `pytest -q`.", ["Test with `uv run pytest -q`."]],
  [push, "Then `git push`.", [undefined]],
  [{ worked_next: instead("make check", "sudo make check") }, "Run `make check`.", [undefined]],
])("the line behind an issue: %#", (fields, bytes, corrections) => {
  expect(findCauses([{ path: "", bytes }], issueWith(fields)).map(({ corrected }) => corrected)).toEqual(corrections);
});

test.each([
  ["reread", 9_000, true],
  ["reread", 90, false],
  ["reread", undefined, false],
  ["missing_path", undefined, true],
  ["missing_path", 90, false],
])("the line for %s of a file that now has %s bytes is written: %s", (cause, bytes, isWritten) => {
  if (bytes) put("a.ts", "a".repeat(bytes));
  const issue = issueWith({ cause, commonest: [{ name: "a.ts", sessions: 5 }], fix: { ...FIX, text: "Mind `a.ts`." } });
  expect(planFixes({ name: "shop", root }, [issue], false).fixes).toHaveLength(Number(isWritten));
});

test("a step that the instructions ask for already is not added again", () => {
  put("CLAUDE.md", "# Shop\nAlways create a changeset for a new feature.\n");
  const issue = issueWith({ cause: "reminder", fix: { ...FIX, text: choreIn("add a changeset")?.line } });
  expect(planFixes({ name: "shop", root }, [issue], false)).toMatchObject({
    fixes: [],
    leftOut: [{ reason: "CLAUDE.md:2 has a rule for it already" }],
  });
});
