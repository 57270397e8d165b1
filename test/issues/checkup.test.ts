import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readTranscript } from "../../clients/agents/transcripts/read-transcript.ts";
import { withoutContent } from "../../clients/agents/transcripts/turn-events.ts";
import { claudeCodeFormat } from "../../clients/sources/claude-code/transcript.ts";
import { DAY_MS } from "../../schema/plain/days.ts";
import type { Report } from "../../schema/wire/reports.ts";
import { asNewUser, oneLineError, type User } from "../cli/command-line.ts";
import { ClaudeSession, jsonLines, START } from "../import/simulated-transcripts.ts";
import { startServer } from "../support/server.ts";
import { fails, repeat, session } from "./sessions.ts";

const NO_TARGET = { failed: true, output: "Exit code 2\nmake: *** No rule to make target 'check'.  Stop." };
const FIX = "Run `make test`; there is no `make check` here.";

/** Twelve sessions, of which every third tries `make check`. The last is a fork that repeats the first. */
function writeSessions(user: User, padding = ""): string {
  const folder = user.path(".claude", "projects", "-work-shop");
  mkdirSync(folder, { recursive: true });
  const sessions = Array.from({ length: 12 }, (_, index) => {
    const one = new ClaudeSession(`session-${index}`, START + index * DAY_MS).prompt();
    if (index % 3 === 0) one.shell("cd api && make check 2>&1", NO_TARGET);
    return one.shell("make test", { output: `ok${padding}` }).answer().lines;
  });
  const late = { type: "system", timestamp: new Date(START + 99 * DAY_MS).toISOString(), uuid: "fork" };
  for (const [index, lines] of [...sessions, [late, ...(sessions[0] ?? [])]].entries()) {
    writeFileSync(`${folder}/${index}.jsonl`, jsonLines(lines.map((line) => ({ ...line, cwd: "/work/shop" }))));
  }
  return folder;
}

test("finds the transcripts by itself, and prints the issue with its fix", () =>
  asNewUser(async (user) => {
    expect(await user.run(["checkup"])).toEqual(oneLineError(/There are no transcripts/));
    writeSessions(user);
    const { code, stdout } = await user.run(["checkup"]);
    expect(code).toBe(0);
    expect(stdout).toContain("1. `make check` fails: make: *** No rule to make target 'check'.");
    expect(stdout).toContain("In 4 of 12 sessions of shop");
    expect(stdout).toContain(`+ ${FIX}`);
    expect((await user.run(["checkup", "--days", "1"])).stdout).toMatch(/^There is no session in that period/);
    expect((await user.run(["checkup", "--fix"])).stdout).toMatch(/^No session is of .* --project: shop\.$/m);
    expect((await user.run(["checkup", "--fix", "--dry-run", "--project", "shop"])).stdout).toContain(FIX);
  }));

test("two threads count a fork once, as one does", () =>
  asNewUser(async (user) => {
    const { stdout } = await user.run(["checkup", writeSessions(user)]);
    expect((await user.run(["checkup", writeSessions(user, "\n".padStart(3_000_000, "."))])).stdout).toBe(stdout);
  }));

test("gives the issues that a server gives for the same files, in a whole report", () =>
  asNewUser(async (user) => {
    const folder = writeSessions(user);
    const report = await user.json<Report>(["checkup", folder, "--html", "report.html"]);
    expect(report.totals.calls).toBe(16);
    expect(readFileSync(user.path("report.html"), "utf8")).toContain("No rule to make target");

    const server = await startServer();
    try {
      await user.json(["import", folder, "--content"], { AGENTVITALS_URL: server.url, AGENTVITALS_KEY: server.key });
      const { issues } = await server.get("/v1/issues?days=3660");
      const costs = ({ cost_usd, ...issue }) => ({ ...issue, cost_usd: expect.closeTo(cost_usd) });
      expect(report.issues).toEqual(issues.map(costs));
      expect(issues).toHaveLength(1);
    } finally {
      await server.stop();
    }
  }));

test("the server behind a whole report is sent what an import without content sends", () =>
  asNewUser(async (user) => {
    const lines = new ClaudeSession("s").prompt().typed("tidy", true).tool("Read", { file_path: "/work/shop/a.ts" });
    writeFileSync(user.path("s.jsonl"), lines.shell("cat tidy/SKILL.md").shell("make check", NO_TARGET).answer().text);
    const read = (options) => readTranscript([claudeCodeFormat], user.path("s.jsonl"), options);
    expect((await read({ content: true, forRules: true })).map(withoutContent)).toEqual(await read({}));
  }));

test("also reads events, which take a server of its own", () =>
  asNewUser(async (user) => {
    const events = repeat(6, (index) => session(index, [fails("deploy", "Token expired")]));
    writeFileSync(user.path("events.ndjson"), jsonLines(events));
    expect((await user.run(["checkup", "events.ndjson"])).stdout).toContain("`deploy` fails: Token expired");
  }));
