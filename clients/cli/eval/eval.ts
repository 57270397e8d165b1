import { mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { shuffler, sum } from "d3-array";
import { randomLcg } from "d3-random";
import pLimit from "p-limit";
import { type Ask, connectModel, findEndpoints, NO_MODEL } from "../../../optimizer/model.ts";
import { redactText } from "../../../schema/redaction/redactor.ts";
import type { Side } from "../../../schema/wire/evals.ts";
import { formatUsd } from "../../../schema/wording/figures.ts";
import { countOf } from "../../../schema/wording/format.ts";
import { CliError } from "../errors.ts";
import { git } from "../git.ts";
import { printNote, printResult } from "../output.ts";
import { type Progress, withProgress } from "../progress.ts";
import { CODING_AGENTS, checkTasks } from "../trials/coding-agents.ts";
import { askConsent } from "../trials/consent.ts";
import { readExampleFile } from "../trials/examples.ts";
import { INTERRUPTED_STATUS, onInterrupt } from "../trials/interrupt.ts";
import { Journal } from "../trials/journal.ts";
import type { TrialOptions } from "../trials/options.ts";
import { type AgentRun, MOST_CRASHED_CASES, runAgent, SetUpFault } from "../trials/runner.ts";
import { chooseScoring, makeScorer, type Score, type Scoring } from "../trials/scoring.ts";
import { SessionCost } from "../trials/session-cost.ts";
import { type Case, checkCases } from "./cases.ts";
import { describeEval, evalMarkdown } from "./describe.ts";
import { gateFault, type Requirement } from "./gate.ts";
import { evalJunit } from "./junit.ts";
import { keepRuns } from "./keep.ts";
import { runPairs } from "./pairs.ts";
import { type FinishedRun, type Pair, summarise } from "./result.ts";
import { checkBaseline, chooseVersions, type VersionOptions, type Versions } from "./versions.ts";

export interface EvalOptions extends TrialOptions, VersionOptions {
  maxRuns?: number;
  maxCost?: number;
  margin: number;
  require?: Requirement;
  markdown?: string;
  junit?: string;
  agent?: string;
  keep: boolean;
}

/** All that an eval needs, checked before anything runs. */
interface Plan extends Versions {
  /** In the order in which they are drawn. */
  cases: Case[];
  scoring: Scoring;
  score: Score;
  margin: number;
  maxRuns: number;
  maxCost: number;
  /** For a coding agent. */
  sessionCost: SessionCost | undefined;
}

const FAILED_GATE_STATUS = 2;
const SCRIPT_PATH = /[^\s"'=]+\.(?:[cm]?[jt]s|py|sh|rb|go|php|md|ya?ml|toml)\b/g;
const CODING_AGENT_MAX_COST = 10;

function connectJudge({ method }: Scoring, signal: AbortSignal): Ask {
  if (method !== "judge") return () => Promise.reject(new CliError(NO_MODEL));
  const endpoints = findEndpoints(process.env);
  if (!endpoints) throw new CliError(NO_MODEL);
  return connectModel(endpoints.main, { spend: () => {}, redact: redactText, signal });
}

function describeSpending(
  { with: name, model }: EvalOptions,
  { maxRuns, maxCost, sessionCost }: Plan,
): string | undefined {
  if (!name || !sessionCost) return undefined;
  const sessions = Math.ceil(maxCost / sessionCost.usd);
  return [
    sessionCost.describe(maxRuns, CODING_AGENTS[name].title),
    `None starts once ${formatUsd(maxCost)} is spent (--max-cost)${sessions < maxRuns ? `, which may end it after ${sessions}` : ""}.`,
    ...(name === "codex" && !model
      ? ["Codex reports no cost without --model, so each session counts at that price."]
      : []),
  ].join(" ");
}

async function makePlan(options: EvalOptions, signal: AbortSignal): Promise<Plan> {
  const versions = await chooseVersions(options);
  const found = await readExampleFile(options.cases, [], options.encoding);
  if (found.length === 0) throw new CliError(`${options.cases} has no cases.`);
  if (options.with) checkTasks(found);
  const scoring = chooseScoring(options, null, false);
  const cases = shuffler(randomLcg(options.seed))(checkCases(found, scoring, options.skill !== undefined));
  const plan = {
    ...versions,
    cases,
    scoring,
    score: makeScorer(scoring, connectJudge(scoring, signal), redactText, signal),
    margin: options.margin,
    maxRuns: options.maxRuns ?? sum(cases, ({ isScored }) => (isScored ? 2 : 1)),
    maxCost: options.maxCost ?? (options.with ? CODING_AGENT_MAX_COST : Number.POSITIVE_INFINITY),
    sessionCost: options.with && new SessionCost(versions.baseline.program),
  };
  await askConsent(found, describeSpending(options, plan), options);
  return plan;
}

/** The same command may run other code by now, so what git tracks is part of it, and the scripts that it names. */
async function identify({ baseline, candidate, cases, scoring }: Plan, { timeout }: EvalOptions): Promise<unknown> {
  const code = await Promise.all([
    git(".", "rev-parse", "HEAD"),
    git(".", "diff", "--no-ext-diff", "--no-textconv", "HEAD"),
  ]);
  const scripts = `${baseline.program.command} ${candidate.program.command}`.match(SCRIPT_PATH) ?? [];
  const texts = await Promise.all(scripts.map((path) => readFile(path, "utf8").catch(() => null)));
  return [process.cwd(), code, texts, baseline, candidate, cases, scoring, timeout];
}

async function runCases(
  plan: Plan,
  options: EvalOptions,
  { journal, progress, signal }: { journal: Journal; progress: Progress; signal: AbortSignal },
): Promise<[Pair[], FinishedRun[]]> {
  const finished: FinishedRun[] = [];
  let spent = 0;
  const unscored: Score = async () => ({ score: 0, feedback: "" });
  const runOnce = journal.remember("run", ([item, side]: [Case, Side, repeat: number]) =>
    runAgent(plan[side], item, {
      score: item.isScored ? plan.score : unscored,
      timeoutSeconds: options.timeout,
      signal,
    }),
  );
  async function run(item: Case, side: Side, repeat: number): Promise<AgentRun | undefined> {
    if (spent >= plan.maxCost) return undefined;
    const done = await runOnce([item, side, repeat]);
    finished.push({ item, side, run: done });
    if (side === "baseline") checkBaseline(done, plan.skillNames);
    // A session that timed out, or whose model has no price, has cost something too.
    spent += done.cost_usd ?? plan.sessionCost?.usd ?? 0;
    progress.update(finished.length, `${countOf(finished.length, "run")}${spent > 0 ? `, ${formatUsd(spent)}` : ""}`);
    return done;
  }
  function checkCrashes(): void {
    if (finished.some((one) => !one.run.error)) return;
    throw new SetUpFault(
      `Every run crashed or timed out, so there is nothing to compare. The last: ${finished.at(-1)?.run.error}`,
    );
  }

  const { concurrency } = options;
  const items = plan.cases.filter(({ isScored }) => isScored);
  const maxRuns = Math.max(2, plan.maxRuns - (plan.cases.length - items.length));
  const check = ({ length }: Pair[]): void => (length === MOST_CRASHED_CASES ? checkCrashes() : undefined);
  const pairs = await runPairs({ items, maxRuns, concurrency, run, check });

  // Whether the skill loads is measured on every prompt that says so, also after an early verdict.
  const tried = new Set(finished.filter(({ side }) => side === "candidate").map(({ item }) => item));
  const left = plan.cases.filter((item) => item.shouldTrigger !== undefined && !tried.has(item));
  const limit = pLimit(concurrency);
  await Promise.all(left.slice(0, plan.maxRuns - finished.length).map((item) => limit(run, item, "candidate", 0)));
  checkCrashes();
  if (spent >= plan.maxCost) printNote(`It has reached the ${formatUsd(plan.maxCost)} that --max-cost allows.`);
  if (options.maxCost && spent === 0) printNote("No run reported its cost, so --max-cost limited nothing.");
  plan.sessionCost?.remember(finished.map((one) => one.run));
  return [pairs, finished];
}

function writeReport(path: string | undefined, text: string): void {
  if (path === undefined) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export async function runEval(options: EvalOptions): Promise<void> {
  const signal = onInterrupt();
  const plan = await makePlan(options, signal);
  const journal = new Journal("eval", await identify(plan, options), options.fresh ?? false);
  if (journal.hasAnswers) printNote("Resuming an eval that was interrupted. --fresh starts it again.");
  try {
    const work = (progress: Progress): ReturnType<typeof runCases> =>
      runCases(plan, options, { journal, progress, signal });
    const [pairs, finished] = await withProgress("Running", work, plan.maxRuns);
    const agent = options.agent ?? options.with ?? "eval";
    const url = options.keep ? await keepRuns(pairs, { agent, margin: plan.margin }) : null;
    const summary = summarise(pairs, finished, plan);
    const hasAnswers = plan.cases.some(({ isScored }) => isScored);
    const result = { ...summary, gate_fault: gateFault(summary, options.require, hasAnswers), url };
    writeReport(options.markdown, evalMarkdown(result));
    writeReport(options.junit, evalJunit(result));
    printResult(options, result, describeEval);
    // A finished eval is never replayed, since the agent behind the same command may have changed.
    journal.forget();
    if (result.gate_fault) process.exitCode = FAILED_GATE_STATUS;
  } catch (error) {
    if (error instanceof SetUpFault) journal.forget();
    if (!signal.aborted) throw error;
    printNote("Stopped. The same command resumes the eval.");
    process.exitCode = INTERRUPTED_STATUS;
  }
}
