import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { LocalIssues } from "../../clients/cli/fixes/in-project.ts";
import { DAY_MS, HOUR_MS } from "../../schema/plain/days.ts";
import { asNewUser, type User } from "../cli/command-line.ts";
import { ClaudeSession, jsonLines } from "../import/simulated-transcripts.ts";
import { startServer } from "../support/server.ts";
import { fails, repeat, session, works } from "./sessions.ts";

const NO_TARGET = "make: *** No rule to make target 'check'.  Stop.";
const INSTRUCTIONS = "# Shop\n\nRun `make check` before you commit.\n";

/** The user's home folder becomes a checkout of `shop`. */
function commit(user: User, daysAgo: number, instructions?: string) {
  const env = { ...user.env, GIT_AUTHOR_DATE: new Date(Date.now() - daysAgo * DAY_MS).toISOString() };
  const git = (...args: string[]) => execFileSync("git", args, { cwd: user.home, env, stdio: "ignore" });
  git("init");
  git("config", "remote.origin.url", "https://example.com/shop.git");
  if (instructions) writeFileSync(user.path("CLAUDE.md"), instructions);
  git("add", "CLAUDE.md");
  git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Edit");
}

/** Simulated sessions of Claude Code, four a day for 30 days. Every second one slips, on the days that `slipsOn`. */
function writeTranscripts(user: User, slipsOn: (daysAgo: number) => boolean) {
  mkdirSync(user.path(".claude", "projects", "shop"), { recursive: true });
  for (let index = 0; index < 120; index++) {
    const sessionId = `session-${index}`;
    const timestamp = new Date(Date.now() - (index * 6 + 1) * HOUR_MS).toISOString();
    const commands = index % 2 === 0 && slipsOn(index / 4) ? ["make check", "make test"] : ["make test"];
    const messages = commands.flatMap((command, step) => {
      const [id, is_error] = [`call-${index}-${step}`, command === "make check"];
      const content = is_error ? `Exit code 2\n${NO_TARGET}` : "ok";
      return [
        { id, role: "assistant", content: [{ type: "tool_use", id, name: "Bash", input: { command } }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: id, is_error, content }] },
      ];
    });
    const lines = [{ role: "user", content: "Check it" }, ...messages].map((message, step) =>
      JSON.stringify({ type: message.role, uuid: `${index}-${step}`, sessionId, cwd: user.home, timestamp, message }),
    );
    writeFileSync(user.path(".claude", "projects", "shop", `${sessionId}.jsonl`), `${lines.join("\n")}\n`);
  }
}

test("checkup points to the line behind an issue, writes the fix only when told to, and takes it back", () =>
  asNewUser(async (user) => {
    const instructions = () => readFileSync(user.path("CLAUDE.md"), "utf8");
    commit(user, 40, INSTRUCTIONS);
    writeTranscripts(user, () => true);
    expect((await user.run(["checkup"])).stdout).toMatch(/CLAUDE.md:3 leads to it.*\n.*\n +\+ Run `make test` before/);
    const unasked = await user.run(["checkup", "--fix"]);
    expect(unasked).toMatchObject({ code: 1, stdout: expect.stringContaining("\n-Run `make check` before") });
    expect((await user.run(["checkup", "--fix", "--dry-run", "--yes"])).code).toBe(0);
    expect(instructions()).toBe(INSTRUCTIONS);
    await user.run(["checkup", "--fix", "--yes"]);
    expect(instructions()).toMatch(/Run `make test` before[\s\S]*there is no `make check` here/);
    expect((await user.run(["checkup"])).stdout).toMatch(/Waiting for a verdict:\n.*\n.*Too early to tell/);
    await user.run(["checkup", "--fix", "--undo", "--yes"]);
    expect(instructions()).toBe(INSTRUCTIONS);
  }));

test("with no server, git dates a rule, and the sessions since say whether it helped", () =>
  asNewUser(async (user) => {
    const checkup = async (slipsOn: (daysAgo: number) => boolean) => {
      writeTranscripts(user, slipsOn);
      return (await user.run(["checkup"])).stdout;
    };
    commit(user, 40, "# Shop\n");
    commit(user, 15, "# Shop\nDo not run `make check`.\n");
    expect(await checkup((daysAgo) => daysAgo > 15)).toMatch(/fixed\]\n.*It helped.*\n$/);
    expect(await checkup((daysAgo) => daysAgo > 15 || daysAgo < 5)).toMatch(/regressed\]\n.*has come back/);
    expect(await checkup(() => true)).toMatch(/No clear change.*\n +Remove CLAUDE.md:2/);
    commit(user, 8, "# Shop\nDo not run `make check`.\nBe careful.\n");
    expect(await checkup((daysAgo) => daysAgo > 8)).toMatch(/Edits of instructions:\n.*CLAUDE.md of shop. It helped/);
  }));

test("checkup points to the setting of a hook that fails", () =>
  asNewUser(async (user) => {
    commit(user, 40, "# Shop\n");
    const attachment = {
      type: "hook_non_blocking_error",
      hookEvent: "Notification",
      exitCode: 127,
      stderr: "sh: 1: /opt/bell: not found",
    };
    for (const id of ["a", "b"]) {
      const { lines } = new ClaudeSession(id).prompt().add({ type: "attachment", attachment }).answer();
      writeFileSync(user.path(`${id}.jsonl`), jsonLines(lines.map((line) => ({ ...line, cwd: user.path() }))));
    }
    mkdirSync(user.path(".claude"), { recursive: true });
    const hooks = [{ command: "npm run lint" }, { command: "/opt/bell --soft" }];
    writeFileSync(
      user.path(".claude", "settings.json"),
      JSON.stringify({ hooks: { Notification: [{ hooks }] } }, null, 2),
    );
    expect((await user.run(["checkup", "a.jsonl", "b.jsonl"])).stdout).toMatch(
      /Mend it.*\n +.claude\/settings.json:10 leads to it: "command": "\/opt\/bell --soft"\n/,
    );
  }));

test("fix marks the issue on the server, and gives a served prompt a version without traffic", async () => {
  const server = await startServer();
  await asNewUser(async (user) => {
    Object.assign(user.env, { AGENTVITALS_URL: server.url, AGENTVITALS_KEY: server.key });
    commit(user, 40, INSTRUCTIONS);
    const slip = [fails("make check", NO_TARGET), works("make test")];
    const served = { agent: "builder", project: undefined, prompt: "build", prompt_version: "1" };
    await server.post("/v1/prompts/build/versions", { template: "Build it." });
    await server.send([
      ...repeat(6, (index) => session(index, slip)),
      ...repeat(5, (index) => session(index, slip, served)),
    ]);
    await server.json("PUT", "/v1/agents/builder", { ab_test: true, prompt: "build" });
    const [own, ofPrompt] = (await user.json<LocalIssues>(["issues"])).issues;
    expect(own?.caused_by).toMatchObject([{ file: "CLAUDE.md", line: 3 }]);
    const statusOfOwn = async () => (await server.get("/v1/issues?project=shop")).issues[0].status;

    expect(await user.json(["fix", "--yes"])).toMatchObject({
      fixes: [{ id: own?.id }],
      left_out: [{ id: ofPrompt?.id }],
    });
    expect(await statusOfOwn()).toBe("fixed");
    await user.json(["fix", "--undo", "--yes"]);
    expect(await statusOfOwn()).toBe("open");

    await user.json(["fix", ofPrompt?.id.slice(0, 6) ?? "", "--yes"]);
    const { current, experiment, versions } = await server.get("/v1/prompts/build");
    expect([current, experiment]).toEqual([versions[0].version, null]);
    expect(versions[1].template).toBe(`Build it.\n\n${ofPrompt?.fix?.text}\n`);
  }).finally(() => server.stop());
});

test("old history is found, and a rule in one project fixes nothing in another", async () => {
  const server = await startServer();
  await asNewUser(async (user) => {
    Object.assign(user.env, { AGENTVITALS_URL: server.url, AGENTVITALS_KEY: server.key });
    commit(user, 40, INSTRUCTIONS);
    expect((await user.run(["issues"])).stdout).toMatch(/^There is no session to look at/);
    const slips = [fails("ls", "zsh:1: no matches found: *.md")];
    await server.send(repeat(8, (index) => session(2_000 + index, slips, { project: index % 2 ? "shop" : "blog" })));
    const { fixes } = await user.json<{ fixes: { id: string }[] }>(["fix", "--yes"]);
    expect(fixes).toHaveLength(1);
    const { issues } = await user.json<LocalIssues>(["issues", "--project", "blog"]);
    expect(issues.find(({ id }) => id === fixes[0]?.id)).toMatchObject({ cause: "unmatched_glob", status: "open" });
  }).finally(() => server.stop());
});
