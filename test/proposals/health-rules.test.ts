import { range } from "d3-array";
import { expect, test } from "vitest";
import { diagnose } from "../../functions/verdicts/health/diagnosis.ts";
import type { HealthInputs } from "../../functions/verdicts/health/inputs.ts";
import { type Examined, proposeFor } from "../../functions/verdicts/proposals/health-rules.ts";
import { type ProposalDraft, shouldOpen } from "../../functions/verdicts/proposals/lifecycle.ts";
import { restStartIn } from "../../functions/verdicts/proposals/rest.ts";
import { DAY_MS } from "../../schema/plain/days.ts";
import { everyDay, inputsOf, NOON, outcomes } from "../skills/inputs-builder.ts";

function drafts(inputs: HealthInputs, rest: Partial<Examined> = {}): ProposalDraft[] {
  const subject = {
    name: "search",
    kind: "skill" as const,
    lastUsedAt: inputs.days[0] ? inputs.days[0].day * DAY_MS : null,
    knownSince: 0,
    inputs,
    ...rest,
  };
  return proposeFor({ ...subject, diagnosis: diagnose(subject) }, NOON, NOON);
}

function fired(inputs: HealthInputs, rest: Partial<Examined> = {}): string[] {
  return drafts(inputs, rest).map(({ kind, priority }) => `${kind} ${priority}`);
}

function first(inputs: HealthInputs): ProposalDraft {
  const [draft] = drafts(inputs);
  if (!draft) throw new Error("nothing was proposed");
  return draft;
}

test("failing fires low_success, and no second proposal however low the score", () => {
  expect(fired(inputsOf([{ ok: 800, fail: 200 }]))).toEqual(["low_success warning"]);
  expect(fired(inputsOf([{ ok: 50, fail: 50 }]))).toEqual(["low_success critical"]);
});

test("thin evidence and routine shell failures fire nothing", () => {
  expect(fired(inputsOf([{ ok: 1, fail: 2 }]))).toEqual([]);
  expect(fired(inputsOf([{ ok: 3, timed: 3, ms: 90_000 }], { targetMs: 100 }))).toEqual([]);
  expect(fired(inputsOf([{ ok: 50, fail: 50 }]), { name: "Bash", kind: "tool" })).toEqual([]);
});

test("a slow skill fires poor_performance", () => {
  expect(fired(inputsOf([{ ok: 20, timed: 20, ms: 80_000 }], { targetMs: 1_000 }))).toEqual([
    "poor_performance warning",
  ]);
});

test("a rest of under 30 days proposes nothing", () => {
  expect(fired(inputsOf([{ ago: 20, ok: 9 }]))).toEqual([]);
  expect(fired(inputsOf([{ ok: 2 }]))).toEqual([]);
  expect(fired(inputsOf([{ ago: 20, ok: 9, rated: 5, stars: 12 }]))).toEqual([]);
  expect(fired(inputsOf([{ ago: 31, ok: 9 }]))).toEqual(["low_usage warning"]);
});

test.each([
  ["each day", range(0, 100), 70],
  ["each week", range(0, 100, 7), 69],
  ["until long ago, and today", [...range(0, 100), 400], 77],
  ["on three days", [1, 50, 99], -Infinity],
])("with calls %s, a skill is out of use if its last was early enough", (_, days, first) => {
  expect(restStartIn(days) / DAY_MS).toBe(first);
});

test("low use and age spare tools and skills just installed", () => {
  const idle = inputsOf([], { daysSinceUpdate: 91 });
  expect(fired(idle)).toEqual(["outdated warning", "low_usage warning"]);
  expect(fired({ ...idle, daysSinceUpdate: 90 })).toEqual(["low_usage warning"]);
  expect(fired(idle, { kind: "tool" })).toEqual([]);
  expect(fired(idle, { knownSince: NOON - 6 * DAY_MS })).toEqual([]);
});

test("a dismissed proposal returns when things get clearly worse, not when the same trouble is seen more", () => {
  const dismissed = {
    status: "dismissed" as const,
    severity: first(
      inputsOf([
        { ok: 7, fail: 3 },
        { ago: 1, ok: 7, fail: 3 },
      ]),
    ).severity,
    closedAt: NOON,
  };
  expect(shouldOpen(first(inputsOf([{ ok: 7_000, fail: 3_000 }])), dismissed)).toBe(false);
  expect(shouldOpen(first(inputsOf([{ ok: 40, fail: 60 }])), dismissed)).toBe(true);
});

test("an applied proposal returns only on evidence from after it was applied", () => {
  const applied = { status: "applied" as const, severity: 5, closedAt: NOON - 9_500 };
  const days = [{ ok: 20, fail: 30 }];
  expect(shouldOpen(first(inputsOf(days, { newest: outcomes(".".repeat(10) + "x".repeat(30)) })), applied)).toBe(false);
  expect(shouldOpen(first(inputsOf(days, { newest: outcomes("x".repeat(30)) })), applied)).toBe(true);
  const lastWeek = { ...applied, closedAt: NOON - 7 * DAY_MS };
  expect(shouldOpen(first(inputsOf(everyDay(0, 9, { ok: 5, fail: 5 }))), lastWeek)).toBe(true);
  expect(shouldOpen(first(inputsOf([])), lastWeek)).toBe(false);
});
