import { Budget, smallestBudget } from "../../../optimizer/budget.ts";
import { type Ask, connectModel, type Endpoint, findEndpoints, NO_MODEL } from "../../../optimizer/model.ts";
import { type OptimizeResult, optimize } from "../../../optimizer/optimize.ts";
import { splitTasks } from "../../../optimizer/split.ts";
import type { Attempt, Example } from "../../../optimizer/trials.ts";
import { shorten } from "../../../schema/plain/shorten.ts";
import { countOf } from "../../../schema/wording/format.ts";
import { Api } from "../api.ts";
import { CliError } from "../errors.ts";
import { printNote, printResult } from "../output.ts";
import { type Progress, withProgress } from "../progress.ts";
import { describeOptimization, type Optimization } from "../terminal/optimization.ts";
import { CODING_AGENTS, checkTasks, codingProgram } from "../trials/coding-agents.ts";
import { askConsent } from "../trials/consent.ts";
import { checkExamples, readExampleFile, redactExamples } from "../trials/examples.ts";
import { INTERRUPTED_STATUS, onInterrupt } from "../trials/interrupt.ts";
import { Journal } from "../trials/journal.ts";
import type { TrialOptions } from "../trials/options.ts";
import { type AgentRun, MOST_CRASHED_CASES, ownProgram, type Program, runAgent, SetUpFault } from "../trials/runner.ts";
import { chooseScoring, makeScorer, type Scoring } from "../trials/scoring.ts";
import { SessionCost } from "../trials/session-cost.ts";
import { stepsOf } from "../trials/steps.ts";
import { readRunExamples } from "./from-runs.ts";
import { fileTarget, promptTarget, readOpenIssues, type Saved, type Target } from "./target.ts";
import { Troubles } from "./troubles.ts";

export interface OptimizeCommandOptions extends TrialOptions {
  prompt?: string;
  file?: string;
  run?: string;
  examples?: string;
  fromRuns?: boolean;
  agent?: string;
  budget: number;
  quote: boolean;
  temperature?: number;
  maxTokens?: number;
}

/** All that a search needs, checked before any call is spent. */
interface Plan {
  endpoints: { main: Endpoint; reflection: Endpoint };
  target: Target;
  /** The real agent. Without one, a model answers the prompt. */
  program: Program | undefined;
  examples: Example[];
  scoring: Scoring;
  callsPerTrial: number;
  /** For a coding agent. */
  sessionCost: SessionCost | undefined;
}

interface Session {
  journal: Journal;
  troubles: Troubles;
  budget: Budget;
  progress: Progress;
  signal: AbortSignal;
}

export async function runOptimize(options: OptimizeCommandOptions): Promise<void> {
  const plan = await makePlan(options);
  const journal = new Journal("optimize", identify(plan, options), options.fresh ?? false);
  const budget = new Budget(options.budget, journal.spentBefore);
  if (budget.spent > 0) printNote(`Reusing ${countOf(budget.spent, "call")} of this search. --fresh starts it again.`);

  const troubles = new Troubles(journal);
  const signal = onInterrupt();
  try {
    const work = (progress: Progress): Promise<OptimizeResult> =>
      search(plan, options, { journal, troubles, budget, progress, signal });
    const { faults, ...outcome } = await withProgress("Optimizing", work, options.budget);
    const result = { ...(await save(plan, outcome)), calls: budget.spent, warnings: troubles.describe(faults) };
    printResult(options, result, describeOptimization);
    // The agent behind the same command may have changed by the next search.
    if (plan.program) journal.forget();
  } catch (error) {
    if (error instanceof SetUpFault) journal.forget();
    if (!signal.aborted) throw error;
    printNote(`Stopped after ${countOf(budget.spent, "call")}. The same command resumes the search.`);
    process.exitCode = INTERRUPTED_STATUS;
  } finally {
    journal.close();
  }
}

function chooseTarget({
  prompt,
  file,
  agent,
  examples,
  run,
  with: codingAgent,
}: OptimizeCommandOptions): Promise<Target> {
  if (prompt !== undefined && !codingAgent) return promptTarget(prompt, agent ?? prompt);
  if (file !== undefined && examples && (run || codingAgent)) return fileTarget(file, examples);
  throw new CliError("Give --prompt NAME, or else --file PATH and the agent that reads it, by --run or --with.");
}

async function makePlan(options: OptimizeCommandOptions): Promise<Plan> {
  if (!options.examples && !options.fromRuns) throw new CliError("Give --examples FILE, or --from-runs.");
  const endpoints = findEndpoints(process.env);
  if (!endpoints) throw new CliError(NO_MODEL);

  const target = await chooseTarget(options);
  const { name, variables } = target;
  const program = options.with
    ? codingProgram(options.with, options)
    : options.run
      ? ownProgram(options.run)
      : undefined;
  if (variables.length === 0 && !program) {
    throw new CliError(`${name} has no variable, so every example would ask the same. Add one, such as {input}.`);
  }
  const found = options.examples
    ? await readExampleFile(options.examples, variables, options.encoding)
    : await readRunExamples(new Api(), options.agent ?? name, name, variables.length > 0 ? variables : ["task"]);
  if (options.with) checkTasks(found);
  const needsJudge = !options.examples && found.some(({ expected }) => expected === undefined);
  const scoring = chooseScoring(options, target.parent === null ? null : (target.goal ?? null), needsJudge);
  // The user's own agent needs the real values. What a model is shown of them is redacted on the way.
  const examples = checkExamples(
    program ? found : redactExamples(found, target.redactor),
    variables,
    scoring,
    !!program,
  );

  const callsPerTrial = scoring.method === "judge" ? 2 : 1;
  const needed = smallestBudget(callsPerTrial);
  if (options.budget < needed) throw new CliError(`One round and its test need a --budget of at least ${needed}.`);
  const sessions = Math.floor(options.budget / callsPerTrial);
  const sessionCost = options.with && program && new SessionCost(program);
  const spending =
    options.with && `${sessionCost?.describe(sessions, CODING_AGENTS[options.with].title)} --budget limits it.`;
  if (program) await askConsent(found, spending, options);
  return { endpoints, target, program, examples, scoring, callsPerTrial, sessionCost };
}

function identify({ endpoints, target, program, examples, scoring }: Plan, options: OptimizeCommandOptions): unknown {
  const { budget, quote, temperature, maxTokens, seed } = options;
  const models = Object.values(endpoints).map(({ url, model }) => [url, model]);
  const agent = program ? [program.command, process.cwd()] : [];
  return [
    target.name,
    target.template,
    models,
    target.goal,
    examples,
    scoring,
    budget,
    quote,
    temperature,
    maxTokens,
    seed,
    ...agent,
  ];
}

async function search(
  plan: Plan,
  options: OptimizeCommandOptions,
  { journal, troubles, budget, progress, signal }: Session,
): Promise<OptimizeResult> {
  const { target, program, scoring } = plan;
  const redact = target.redactor.text;
  function spend(): void {
    budget.spend();
    journal.noteCall();
    progress.update(budget.spent, `${budget.spent} calls, ${budget.reserved > 0 ? "searching" : "testing"}`);
  }
  const connect = (role: keyof Plan["endpoints"]): Ask =>
    troubles.watch(journal.remember(role, connectModel(plan.endpoints[role], { spend, signal, redact })));
  const ask = connect("main");
  const score = makeScorer(scoring, ask, redact, signal);
  const scoreOnce = journal.remember("score", ([output, example]: [string, Example]) => score(output, example));

  const byModel: Attempt = async (user, example) => {
    const { text, isCutOff } = await ask({ user, temperature: options.temperature, maxTokens: options.maxTokens });
    if (text === "") return { output: "", score: 0, feedback: "The model gave no answer. The prompt may be too long." };
    const grade = await (scoring.method === "command" ? scoreOnce([text, example]) : score(text, example));
    return { ...grade, output: text, feedback: `${isCutOff ? "The reply was cut off. " : ""}${grade.feedback}` };
  };
  const runOnce = journal.remember("run", async ([text, example]: [string, Example]) => {
    spend();
    return runAgent(target.version(program as Program, text), example, {
      score,
      timeoutSeconds: options.timeout,
      signal,
    });
  });
  const runs: AgentRun[] = [];
  const byAgent: Attempt = async (text, example) => {
    const run = await runOnce([text, example]);
    const { score, feedback, output, messages, error } = run;
    runs.push(run);
    plan.sessionCost?.remember(runs);
    if (error) troubles.noteCrash(error);
    if (runs.length >= MOST_CRASHED_CASES && runs.every((one) => one.error))
      throw new SetUpFault(`Every run crashed or timed out, so there is nothing to improve. The last: ${error}`);
    return { score, feedback, output, steps: stepsOf(messages, redact) };
  };
  // Remembered, so that a resumed search asks the same questions.
  const readIssues = journal.remember("issues", readOpenIssues);
  return optimize({
    incumbent: target.template,
    known: target.known,
    goal: target.goal,
    isPlainText: target.parent === null,
    patterns: program && (await readIssues(options.agent ?? options.prompt ?? options.with)),
    split: splitTasks(plan.examples),
    attempt: program ? byAgent : byModel,
    askReflection: connect("reflection"),
    redact,
    budget,
    callsPerTrial: plan.callsPerTrial,
    // The text of runs is users' own, and a saved version may go straight into an experiment.
    // A real agent's examples are not redacted, and would teach it to answer without its tools.
    mayQuoteExamples: options.quote && !options.fromRuns && !program,
    concurrency: options.concurrency,
    seed: options.seed,
  });
}

/** Only a measured gain is saved. */
async function save(
  { target, endpoints, scoring }: Plan,
  { finalist, ...outcome }: Omit<OptimizeResult, "faults">,
): Promise<Omit<Optimization, "calls" | "warnings">> {
  const { improved, baseline, best, interval, tasks } = outcome;
  const reasoning = finalist && shorten(finalist.steps.join("\n\n"), 8_000);
  let saved: Saved = { version: null, experiment: null, file: null };
  if (improved && finalist && baseline !== null && best !== null) {
    saved = await target.save({
      template: finalist.template,
      note: `Offline search with ${endpoints.main.model}, scored by ${scoring.method}`,
      reasoning,
      measured: { baseline, score: best, interval, tasks },
    });
  }
  return {
    prompt: target.name,
    ...outcome,
    ...saved,
    parent: target.parent,
    template: finalist?.template ?? null,
    reasoning,
  };
}
