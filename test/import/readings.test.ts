// What the readers make of each kind of transcript, with no server.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { sum } from "d3-array";
import { describe, expect, test } from "vitest";
import { TranscriptHistory } from "../../clients/agents/transcripts/history.ts";
import { Projects } from "../../clients/agents/transcripts/projects.ts";
import { readTranscript } from "../../clients/agents/transcripts/read-transcript.ts";
import { findFiles } from "../../clients/cli/import/files.ts";
import { TRANSCRIPT_FORMATS } from "../../clients/sources/all.ts";
import type { AgentEvent, CallEvent } from "../../schema/wire/events.ts";
import { casePath } from "./case-files.ts";
import { useScratch } from "./scratch.ts";
import { ClaudeSession, CodexSession, jsonLines, SESSIONS, START } from "./simulated-transcripts.ts";

const { fileOf, folderOf } = useScratch();

async function read(source: string | { lines: unknown[] }) {
  const path = typeof source === "string" ? casePath(source) : fileOf("s.jsonl", jsonLines(source.lines));
  const history = new TranscriptHistory();
  const events: AgentEvent[] = [];
  for (const file of findFiles([path], () => {})) {
    events.push(...(await readTranscript(TRANSCRIPT_FORMATS, file.path, { content: true }, history)));
  }
  const distinct = [
    ...new Map(
      events.map((event) => [`${event.type} ${event.id} ${event.type === "usage" && event.run_id}`, event]),
    ).values(),
  ];
  const usage = distinct.filter((event) => event.type === "usage");
  return {
    calls: distinct.filter((event) => event.type === "call"),
    runs: distinct.filter((event) => event.type === "run"),
    usage,
    tokens: sum(usage, ({ input_tokens }) => input_tokens),
  };
}

function tally(calls: CallEvent[]): Record<string, number> {
  const keys = calls.map(({ skill, outcome }) => `${skill} ${outcome}`);
  return Object.fromEntries(keys.map((key) => [key, keys.filter((other) => other === key).length]));
}

test.each<[string, Record<string, number>]>([
  ["plan-rejection", { "ExitPlanMode refused": 4 }],
  ["sibling", { "Read succeeded": 10, "Read failed": 1, "Read cancelled": 9 }],
  [
    "cancelled-siblings",
    {
      "tidy-csv succeeded": 1,
      "Bash failed": 1,
      "Bash cancelled": 1,
      "Edit cancelled": 1,
      "mcp__docs__search cancelled": 1,
    },
  ],
  ["red-checks", { "Bash check_failed": 3, "Bash failed": 1 }],
  [
    "codex-code-mode",
    {
      "exec_command succeeded": 3,
      "exec_command failed": 2,
      "mcp__notes__lookup succeeded": 1,
      "mcp__notes__explode failed": 1,
      "tidy-csv succeeded": 1,
      "broken-export failed": 1,
    },
  ],
  [
    "codex-reader-full-path",
    { "exec_command succeeded": 4, "a succeeded": 1, "b succeeded": 1, "c succeeded": 1, "d succeeded": 1 },
  ],
])("the calls of %s", async (name, expected) => {
  expect(tally((await read(name)).calls)).toEqual(expected);
});

test.each([
  ["gateway-same-message-id", 4, 12_020],
  ["backgrounded-copy", 2, 700],
  ["task-notification-run", 1, 600],
  ["codex-fork-bare-counts", 2, 7_000],
  ["codex-code-mode", 1, 8_800],
  ["claude-fork/2-fork.jsonl", 2, 4_440],
])("%s has %i runs and %i tokens", async (name, count, tokens) => {
  const found = await read(name);
  expect([found.runs.length, found.tokens]).toEqual([count, tokens]);
  expect(JSON.stringify(found.runs)).not.toContain("task-notification");
});

test("a copy that finishes a turn gives it its duration", async () => {
  expect((await read("backgrounded-copy")).runs.at(-1)).toMatchObject({ duration_ms: 120_000 });
});

test("a fork reports none of its parent's work, or reports it under its parent's ids", async () => {
  expect((await read("codex-fork-moves-parent/sessions")).runs).toMatchObject([{ task: "Task t2" }]);
  const [parent, fork] = [await read("claude-fork/1-parent.jsonl"), await read("claude-fork/2-fork.jsonl")];
  expect(fork.usage.slice(0, 2)).toEqual(parent.usage);
});

test("an error is the line that says why", async () => {
  expect([...new Set((await read("error-line")).calls.map(({ error }) => error))]).toEqual([
    "Error: the file lies outside the allowed folders",
    "Exit code 3: export: missing column total",
    "Exit code 1: src/a.ts:3 unused variable total",
  ]);
});

describe.each(SESSIONS)("%s", (_, Session) => {
  test("no part of a password leaves the machine, wherever a cut falls", async () => {
    const session = new Session("s").prompt();
    for (const limit of [200, 8_000, 10_000]) {
      for (let before = limit - 60; before < limit; before += 6) {
        const text = `error: ${"x ".repeat(before / 2)}postgres://app:Tr0ub4dor-horse@db.example.com/shop`;
        session.shell(`./migrate ${text}`, { failed: true, output: text });
      }
    }
    expect(JSON.stringify(await read(session))).not.toContain("Tr0");
  });

  test("a red test is still red through tail", async () => {
    const { calls } = await read(new Session("s").prompt().shell("npm test | tail", { output: "Tests: 2 failed" }));
    expect(calls).toMatchObject([{ outcome: "check_failed", action: "npm test", output: "Tests: 2 failed" }]);
  });
});

describe("Claude Code", () => {
  const at = (seconds: number): string => new Date(START + seconds * 1_000).toISOString();
  const prompt = {
    type: "user",
    sessionId: "s",
    promptId: "p",
    cwd: "/gone/shop",
    version: "2.1.0",
    timestamp: at(0),
    message: { content: "Go" },
  };
  const response = (content: object[], usage: object = {}) => ({
    ...{ type: "assistant", timestamp: at(1) },
    message: { id: "msg_1", model: "new-model", content, usage: { input_tokens: 100, output_tokens: 10, ...usage } },
  });

  test("a refusal keeps what the person typed, and nothing else", async () => {
    const refusal = "The user doesn't want to proceed with this tool use. ";
    const session = new ClaudeSession("s").prompt();
    session.shell("git push -f", {
      failed: true,
      output: `${refusal}To tell you how to proceed, the user said:\nNever force`,
    });
    session.shell("rm x", { failed: true, output: `${refusal}STOP what you are doing.` });
    expect((await read(session)).calls).toMatchObject([
      { outcome: "refused", action: "git push", output: "Never force", error: undefined, duration_ms: undefined },
      { outcome: "refused", output: undefined },
    ]);
  });

  test("a hook's refusal is told from the person's, and from the tool's own errors", async () => {
    const session = new ClaudeSession("s").prompt();
    for (const output of [
      "Hook PreToolUse:Edit denied this tool",
      "Writes to src are blocked on this branch.",
      "The user doesn't want to proceed with this tool use. the user said:\nThat rule is blocked",
      "EACCES: permission denied, open 'a'",
      "<tool_use_error>Blocked: sleep 30 followed by: ls</tool_use_error>",
    ]) {
      session.tool("Edit", {}, { failed: true, output });
    }
    expect((await read(session)).calls.map(({ outcome, metadata }) => [outcome, metadata?.by_rule])).toEqual([
      ["refused", true],
      ["refused", true],
      ["refused", undefined],
      ["failed", undefined],
      ["failed", undefined],
    ]);
  });

  test.each([
    ["/gone/shop/web", true],
    ["/gone/shop", undefined],
    ["/gone/shop-2", undefined],
    ["/gone/shop/.claude/worktrees/a", undefined],
  ])("a command that fails in %s has strayed: %s", async (cwd, strayed) => {
    const use = { ...response([{ type: "tool_use", id: "toolu_1", name: "Bash", input: { command: "cd web" } }]), cwd };
    const content = [{ type: "tool_result", tool_use_id: "toolu_1", is_error: true, content: "Exit code 1" }];
    const { calls } = await read({ lines: [prompt, use, { type: "user", timestamp: at(2), message: { content } }] });
    expect(calls.map(({ metadata }) => metadata?.strayed)).toEqual([strayed]);
  });

  test.each([
    [{}, 100, 100_000],
    [{}, 900, undefined],
    [{ timeout: 60_000 }, 100, undefined],
  ])("a command with %j that ends after %i s took %s ms", async (limit, seconds, duration) => {
    const use = response([{ type: "tool_use", id: "toolu_1", name: "Bash", input: { command: "make", ...limit } }]);
    const content = [{ type: "tool_result", tool_use_id: "toolu_1", content: "ok" }];
    const { calls } = await read({
      lines: [prompt, use, { type: "user", timestamp: at(1 + seconds), message: { content } }],
    });
    expect(calls.map((call) => call.duration_ms)).toEqual([duration]);
  });

  test("a red lint tells every rule that it found broken", async () => {
    const output = "Exit code 1\na.go:1:1: unchecked (errcheck)\n\tf(x)\nb.go:2:1: unwrapped (wrapcheck)\n2 issues:";
    const { calls } = await read(new ClaudeSession("s").prompt().shell("golangci-lint run", { failed: true, output }));
    expect(calls).toMatchObject([{ metadata: { rules: ["errcheck", "wrapcheck"] } }]);
  });

  test("a turn that dies of the API has failed, and says nothing about its skill", async () => {
    const message = { model: "<synthetic>", content: [{ type: "text", text: "API Error: 529 Overloaded" }] };
    const session = new ClaudeSession("s")
      .prompt()
      .skill("pdf")
      .add({ type: "assistant", isApiErrorMessage: true, message });
    const { runs, calls } = await read(session);
    expect([runs, tally(calls)]).toMatchObject([
      [{ success: false, error: "API Error: 529 Overloaded" }],
      { "pdf undefined": 1 },
    ]);
  });

  test.each<[string, object, object, object[], number | undefined]>([
    ["a rule allowed it", { permissionMode: "default" }, { permissionDecision: { source: "config" } }, [], 299_000],
    ["nothing asks", { permissionMode: "bypassPermissions" }, {}, [], 299_000],
    ["the person allowed it", {}, { permissionDecision: { source: "user_temporary" } }, [], undefined],
    ["it may have asked", { permissionMode: "default" }, {}, [], undefined],
    [
      "its progress shows its start",
      { permissionMode: "default" },
      {},
      [{ type: "progress", timestamp: at(295), parentToolUseID: "toolu_1", data: { elapsedTimeSeconds: 3 } }],
      8_000,
    ],
  ])("a command's duration when %s", async (_, mode, decision, progress, duration_ms) => {
    const result = {
      type: "user",
      timestamp: at(300),
      message: { content: [{ type: "tool_result", tool_use_id: "toolu_1" }] },
    };
    const use = response([{ type: "tool_use", id: "toolu_1", name: "Bash", input: { command: "make" } }]);
    const { calls } = await read({ lines: [{ ...prompt, ...mode }, use, ...progress, { ...result, ...decision }] });
    expect(calls).toMatchObject([{ outcome: "succeeded", duration_ms }]);
  });

  test("cache writes, fast mode and an advisor's tokens are all sent", async () => {
    const advisor = { type: "advisor_message", model: "claude-opus-4-6", input_tokens: 700, output_tokens: 70 };
    const written = { cache_creation_input_tokens: 50, cache_creation: { ephemeral_1h_input_tokens: 20 } };
    const { usage, runs } = await read({
      lines: [prompt, response([], { ...written, speed: "fast", iterations: [{ type: "message" }, advisor] })],
    });
    expect(usage).toMatchObject([
      { input_tokens: 150, cache_write_tokens: 30, cache_write_1h_tokens: 20, fast: true },
      { model: "claude-opus-4-6", input_tokens: 700, output_tokens: 70 },
    ]);
    expect(runs).toMatchObject([{ session: "s", project: "shop", release: "2.1.0" }]);
  });

  test("a stated cost is shared among the responses", async () => {
    const modelUsage = { "new-model": { inputTokens: 400, outputTokens: 40, costUSD: 2 } };
    const { usage } = await read({ lines: [prompt, response([]), { type: "cost-state", modelUsage }] });
    expect(usage[0]?.cost_usd).toBeCloseTo(0.5);
  });

  test("a run tells of the skills and servers that were listed, and of its hooks", async () => {
    const attachments = [
      { type: "skill_listing", content: "- docs:pdf: Reads PDF files.\n- bare" },
      { type: "deferred_tools_delta", addedNames: ["Cron", "mcp__notes__lookup"] },
      { type: "hook_success", hookEvent: "SessionStart", command: "shop warm --all", durationMs: 40, exitCode: 0 },
    ].map((attachment) => ({ type: "attachment", sessionId: "s", attachment }));
    const read1 = { type: "tool_use", id: "toolu_1", name: "Read", input: { file_path: "/gone/shop/src/a.ts" } };
    const { runs, calls } = await read({ lines: [...attachments, prompt, response([read1])] });
    expect(runs[0]?.metadata).toMatchObject({
      listed: { skills: { "docs:pdf": 7, bare: 2 }, mcp_servers: { notes: 5 } },
      hooks: [{ event: "SessionStart", action: "shop warm", count: 1, ms: 40, failures: 0 }],
    });
    expect(calls).toMatchObject([{ metadata: { file: "src/a.ts" } }]);
  });
});

describe("Codex", () => {
  test("a command that outlives its call gets the exit code that a later poll receives", async () => {
    const header = "Chunk ID: 1\nWall time: 1 seconds\nProcess";
    const session = new CodexSession("s").prompt();
    session.tool("exec_command", '{"cmd":"pnpm test"}', `${header} running with session ID 7\nOutput:\nnot ok 1 tax\n`);
    session.tool("write_stdin", '{"session_id":7}', `${header} exited with code 1\nOutput:\n`);
    expect((await read(session)).calls).toMatchObject([
      { action: "pnpm test", outcome: "check_failed", error: "Exit code 1: not ok 1 tax" },
      { skill: "write_stdin", outcome: "succeeded" },
    ]);
  });

  test("a refusal, and a turn that dies", async () => {
    const session = new CodexSession("s")
      .prompt()
      .tool("exec_command", '{"cmd":"rm x"}', "exec command rejected by user");
    const { calls, runs } = await read(session.event("error", { message: "Usage limit" }).event("task_complete"));
    expect([calls, runs]).toMatchObject([[{ outcome: "refused" }], [{ success: false, error: "Usage limit" }]]);
  });
});

describe("a project", () => {
  test("is the repository of a worktree and of a sub-folder", () => {
    const folder = folderOf({ "checkout/src/a.txt": "" });
    const git = (line: string) =>
      execFileSync(
        "git",
        ["-C", join(folder, "checkout"), "-c", "user.name=a", "-c", "user.email=a@example.com", ...line.split(" ")],
        { stdio: "ignore" },
      );
    for (const line of ["init", "commit --allow-empty -m first", "worktree add ../elsewhere"]) git(line);
    const names = () => ["checkout/src", "elsewhere"].map((path) => new Projects().of(join(folder, path)).name);
    expect(names()).toEqual(["checkout", "checkout"]);
    git("remote add origin git@example.com:acme/shop.git");
    expect(names()).toEqual(["shop", "shop"]);
  });

  test("is found from the paths and the pushes of folders that are gone", async () => {
    const shop = [
      "/home/a/src/shop",
      "/home/a/src/shop/docs/api",
      "/home/b/shop/.worktrees/b/fix",
      "/Users/c/conductor/workspaces/shop/oslo",
      "/home/a/.codex/worktrees/1f/shop",
      "C:\\Users\\d\\shop\\packages\\ui",
      "/home/a/src/shop.worktrees/fix",
      "/home/a/worktrees/shop/feat/cart",
    ];
    const others = ["/home/a/src", "/home/a/src/shop-admin"];
    const sessions = [...shop, ...others].map((folder) => ({ folder, path: fileOf("s.jsonl", "{}") }));
    sessions.push({
      folder: "/home/e/copy",
      path: fileOf("s.jsonl", JSON.stringify("To example.com:acme/shop.git\n")),
    });
    const projects = new Projects();
    await projects.learn(sessions);
    expect(sessions.map(({ folder }) => projects.of(folder).name)).toEqual([
      ...shop.map(() => "shop"),
      "src",
      "shop-admin",
      "shop",
    ]);
  });
});
