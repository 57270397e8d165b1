import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scraperEvents } from "../analysis/scraper.ts";
import { longRun } from "../steps/long-run.ts";
import { flawsOf, launchBrowser, openTab, overflowOf, PHONE, settled, tabTo, visit } from "../support/browser.ts";
import { startServer, type TestServer } from "../support/server.ts";

const AGENT = "<i>爬虫</i>/1";
const AGENT_PAGE = `/agents/agent/?${new URLSearchParams({ name: AGENT })}`;
const RUN_PAGE = `/runs/run/?${new URLSearchParams({ id: `${AGENT}-0` })}`;

let browser: Browser;
let server: TestServer;
beforeAll(async () => {
  [browser, server] = await Promise.all([launchBrowser(), startServer()]);
  const waiting = { type: "reward", agent: AGENT, run_id: "lost", name: "score", value: 1 };
  await server.send([...scraperEvents(AGENT), ...scraperEvents("second", 40), waiting]);
});
afterAll(() => Promise.all([browser.close(), server.stop()]));

async function asAdmin(options: BrowserContextOptions, use: (page: Page) => Promise<void>): Promise<void> {
  const { page, faults } = await openTab(browser, server.url, { baseURL: server.url, ...options });
  await visit(page, (await server.post("/v1/sign-in-links")).url);
  await use(page);
  await page.context().close();
  expect(faults).toEqual([]);
}

test.each([
  ["in English on a wide screen", {}],
  ["dark, in Chinese, on a phone", { colorScheme: "dark", locale: "zh-CN", viewport: PHONE }],
] as const)("the pages of agents and runs pass axe, fit, and show markup as text: %s", (_, options) =>
  asAdmin(options, async (page) => {
    for (const path of ["/agents/", AGENT_PAGE, "/runs/", RUN_PAGE]) {
      await visit(page, path);
      expect(await page.locator("main").textContent()).toContain(AGENT);
      expect(await flawsOf(page)).toEqual([]);
    }
  }),
);

test("a person goes from a pattern to its runs, opens one, rates it and corrects the rating", () =>
  asAdmin({}, async (page) => {
    await visit(page, AGENT_PAGE);
    const { low_reward_patterns } = await server.get(`/v1/agents/${encodeURIComponent(AGENT)}/analysis`);
    const { runs } = low_reward_patterns.find(({ trait }) => trait.kind === "failed");
    await page
      .getByRole("row", { name: /fetch failed/ })
      .getByRole("link")
      .click();
    await page.getByText(`${runs} runs`, { exact: true }).waitFor();
    const list = page.url();
    await page.locator("td a").first().click();
    const back = new URL(String(await page.locator(".back").getAttribute("href")), list);
    expect([...back.searchParams].sort()).toEqual([...new URL(list).searchParams].sort());
    await page.getByText("blocked by the proxy").waitFor();
    for (const [rating, shown] of [
      ["2", "too thin"],
      ["4", "Corrected from 2"],
    ] as const) {
      await page.getByLabel("Rating").fill(rating);
      await page.getByLabel("Comment").fill("too thin");
      await page.getByRole("button", { name: "Rate", exact: true }).click();
      await page.getByText(shown).waitFor();
    }
    expect(
      (await server.get(`/v1/runs/${encodeURIComponent(new URL(page.url()).searchParams.get("id") ?? "")}`)).rewards,
    ).toMatchObject([{ source: null }, { source: "site", value: 4, history: [{ value: 2 }] }]);
  }));

test("runs are filtered, and a template is chosen", () =>
  asAdmin({}, async (page) => {
    await visit(page, "/runs/");
    await page.getByText("More filters").click();
    await page.locator("input[name=agent]").fill("second");
    await page.locator("select[name=success]").selectOption("false");
    await page.getByRole("button", { name: "Filter", exact: true }).click();
    await settled(page);
    const { failures } = await server.get("/v1/agents/second/analysis");
    await expect.poll(() => page.locator("tbody tr").count(), { timeout: 20_000 }).toBe(failures);

    await visit(page, "/agents/agent/?name=second");
    await page.getByRole("button", { name: "Add the template" }).click();
    await page.getByRole("cell", { name: "success_rate" }).waitFor();
    await page.getByRole("combobox", { name: "Template" }).selectOption("cost");
    await page.getByRole("spinbutton", { name: /budget/ }).fill(".5");
    await page.getByRole("button", { name: "Add the template" }).click();
    await page.getByText(/"budget\w*": 0\.5\b/).waitFor();
  }));

test("the CSV of runs holds every page, in the server's order", () =>
  asAdmin({}, async (page) => {
    await server.send(
      Array.from({ length: 1_025 }, (_, n) => ({ type: "run", id: `p${n}`, agent: "paid", cost_usd: (n * 7) % 1_025 })),
    );
    await visit(page, "/runs/?agent=paid");
    await page.getByRole("button", { name: "Cost" }).click();
    await page.getByRole("row").nth(1).getByText("$1,024").waitFor();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "CSV" }).first().click(),
    ]);
    const rows = parse(readFileSync(await download.path()), { bom: true, columns: true });
    expect(rows.map((row) => Number(row["Cost (USD)"]))).toEqual(Array.from({ length: 1_025 }, (_, n) => 1_024 - n));
  }));

test("an agent's two prompts stay apart, and equal rewards have no interval", () =>
  asAdmin({}, async (page) => {
    const runsOf = (prompt: string, prompt_version: string, count: number, value: number) =>
      Array.from({ length: count }, (_, n) => `${prompt}-${prompt_version}-${n}`).flatMap((id) => [
        { type: "run", id, agent: "desk", prompt, prompt_version, task: id },
        { type: "reward", run_id: id, name: "score", value },
      ]);
    await server.send([
      ...[
        runsOf("triage", "1", 3, 1),
        runsOf("triage", "2", 4, 0),
        runsOf("reply", "1", 5, 0),
        runsOf("reply", "2", 6, 1),
      ].flat(),
    ]);
    // The figures leave out a test run, so their links do too.
    await server.send([
      { type: "run", id: "tried", agent: "desk", prompt: "triage", prompt_version: "1", environment: "ci" },
    ]);
    await visit(page, "/agents/agent/?name=desk");
    const triage = page.getByRole("region", { name: /prompt version · triage/ });
    expect(await triage.innerText()).not.toContain("1 to 1");
    await triage.getByRole("link", { name: "1", exact: true }).click();
    await page.getByText("3 runs", { exact: true }).waitFor();

    await visit(page, "/experiments/compare/?agent=desk");
    await page.getByRole("heading", { name: /^reply: against/ }).waitFor();
    await page.getByRole("button", { name: "triage" }).click();
    await page.getByRole("heading", { name: /^triage: against/ }).waitFor();

    // These runs name a version, but no prompt.
    await server.post("/v1/prompts/second/versions", { version: "v1", template: "Scrape." });
    await visit(page, "/prompts/prompt/?name=second");
    await page.locator("a.runs-figure[href*=agent]").click();
    await page.getByText("20 runs", { exact: true }).waitFor();
  }));

test("a session reads as one thread, and is erased from the settings", () =>
  asAdmin({}, async (page) => {
    const turn = (n: number, session = "talk") => ({
      ...{
        type: "run",
        id: `turn-${n}`,
        agent: "chat",
        session,
        user: `user of ${session}`,
        time: Date.now() - 60_000 + n * 1_000,
      },
      messages: [
        { role: "user", content: `Question ${n}` },
        { role: "assistant", content: `Answer ${n}` },
      ],
    });
    await server.send([turn(1), turn(2), turn(3), turn(4, "other")]);
    await visit(page, "/runs/run/?id=turn-2");
    await page.locator("summary", { hasText: "Question 3" }).click();
    await page.getByText("Answer 3").waitFor();
    const thread = await page.locator(".conversation").first().innerText();
    expect([...new Set(thread.match(/(?:Question|Answer) \d/g))]).toEqual([
      "Question 1",
      "Question 2",
      "Answer 2",
      "Question 3",
      "Answer 3",
    ]);

    page.on("dialog", (dialog) => dialog.accept());
    await visit(page, "/settings/data/");
    for (const [kind, name, left] of [
      ["Session", "talk", 1],
      ["User", "user of other", 0],
    ] as const) {
      await page.getByLabel("What to erase").selectOption(kind);
      await page.getByLabel("As it was sent").fill(name);
      await page.getByRole("button", { name: "Erase" }).click();
      await page.getByText("Erased.").waitFor();
      expect((await server.get("/v1/runs?agent=chat")).total).toBe(left);
    }
  }));

test("on a phone, the keyboard reaches the failure near the end of 2,000 steps", () =>
  asAdmin({ viewport: PHONE }, async (page) => {
    await server.send(longRun("long", 2_000));
    await visit(page, "/runs/run/?id=long");
    await tabTo(page, page.locator("button", { hasText: "Go to the first failure" }));
    await page.keyboard.press("Enter");
    await page.locator(".fault > summary:focus").waitFor();
    const isInView =
      "(({ top, bottom }) => top >= 0 && bottom <= innerHeight)(document.activeElement.getBoundingClientRect())";
    await page.waitForFunction(isInView);
    expect(await page.locator(".fault").innerText()).toContain("the disk is full");
    await page.keyboard.press("Enter");
    await page.locator(".fault:not([open])").waitFor();
    expect(await overflowOf(page)).toEqual([]);
  }));
