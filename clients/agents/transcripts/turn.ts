import { remembered } from "../../../schema/plain/remembered.ts";
import { REPORTED_CALL } from "../../../schema/rules/agent-sources.ts";
import { callEnd, isByRule, type ReportedEnd } from "../../../schema/rules/call-end.ts";
import { errorLine } from "../../../schema/rules/error-line.ts";
import { brokenRule, rulesBrokenIn } from "../../../schema/rules/lint-rules.ts";
import { filesPrinted, mainStep, type ShellStep, shellSteps } from "../../../schema/rules/shell/action.ts";
import type { CallOutcome } from "../../../schema/wire/outcomes.ts";
import { asAmount, asText } from "../../cli/import/values.ts";
import { type ContentOptions, keepsOutputs, sendableContent, sendableError } from "./content.ts";
import { ownReportIn } from "./own-report.ts";
import { SetupNotes } from "./setup-notes.ts";
import { type SkillFile, scriptsNamedIn, skillFilesIn, workingText } from "./skill-files.ts";

export interface SkillLoad {
  name: string;
  /** The id of the tool use that loaded it, where there is a skill tool. */
  id?: string;
  reportedId?: string;
  time?: number;
  step: number;
  /** The person named it, and the model did not choose it. */
  typed?: boolean;
  /** Text that shows a command to be one of its own scripts. */
  marks: string[];
  /** The load itself never happened. */
  stopped?: "refused" | "cancelled";
  loadError?: string;
  /** Set while the last run of one of its scripts is a failed one. */
  scriptError?: string;
}

export interface ToolCall {
  id: string;
  name: string;
  time?: number;
  step: number;
  outcome?: CallOutcome;
  action?: string;
  error?: string;
  durationMs?: number;
  /** Those of its command line, until it has ended. */
  shellSteps?: ShellStep[];
  scriptOf?: SkillLoad;
  /** The skills that it loads by reading their files. */
  reads: SkillLoad[];
  /** Every skill whose SKILL.md its command names, whether to load it or to work on it. */
  skillFiles: string[];
  /** The file or folder that it reads or changes, and where a relative path starts. */
  file?: string;
  workdir?: string;
  strayed?: boolean;
  /** What its error and outcome do not tell, as its `metadata` has it. None of it is content. */
  circumstances?: { by_rule?: true; strayed?: true; rules?: string[] };
  /** The skill that it reports on, if it is our own `log_call`. */
  reportsOn?: string;
  input?: unknown;
  output?: unknown;
}

export interface ToolUse {
  id: string;
  name: string;
  time?: number;
  input: unknown;
  /** If the tool is a shell. */
  command?: string;
  /** The folder in which the command runs, if the call names one. */
  workdir?: string;
  /** An earlier `cd` has left the shell in a folder below the session's. */
  strayed?: boolean;
  /** If it is a tool for files. */
  file?: string;
  reads?: SkillFile[];
}

export interface ToolResult extends ReportedEnd {
  /** Leave it out if the time since the call may hold a wait for permission. */
  time?: number;
  /** As the tool measured it. */
  durationMs?: number;
  /** What the person typed on refusing it. */
  reason?: string;
}

export interface ModelResponse {
  usageId: string;
  /** Set where the response has an id that is the same in every file that replays it. */
  responseId?: string;
  time?: number;
  model?: string;
  /** With the cached ones and those written to the cache. */
  inputTokens: number;
  cachedTokens: number;
  cacheWriteTokens?: number;
  cacheWrite1hTokens?: number;
  outputTokens: number;
  fast?: boolean;
  costUsd?: number;
  /** It is a sub-agent's or a second model's, so it says nothing about pauses in the conversation. */
  aside?: boolean;
  under?: SkillLoad;
}

/** Agents repeat their commands, and `checkup` looks at each once more when its turn is over. */
export const stepsOf = remembered(shellSteps, 500_000);

function scriptRunBy({ path }: ShellStep): string | undefined {
  return /\/.*\.\w+$/.test(path) ? path : undefined;
}

function circumstancesOf({ strayed }: ToolCall, error: string, output: string): ToolCall["circumstances"] {
  const rules = brokenRule(error) ? rulesBrokenIn(output) : [];
  return rules.length > 1 ? { rules } : strayed ? { strayed } : undefined;
}

const REPORTED_ID = new RegExp(`${REPORTED_CALL}[\\da-f-]{36}`);

/** Their time is the user's, not the tool's. */
const WAITS_FOR_USER = /(?:^|__)(?:AskUserQuestion|ExitPlanMode|request_user_input|ask_user|question|exit_plan_mode)$/;

/** One prompt and everything that the agent did about it, in the same terms for every agent. */
export class Turn {
  /** What identifies it in its source. Some sources tell only with the first response. */
  key?: string;
  session?: string;
  /** The folder in which its session began. */
  cwd?: string;
  /** The agent's own version. */
  release?: string;
  /** False for a sub-agent's work, which joins the run of the turn that started it. */
  ownsRun = true;
  start?: number;
  end?: number;
  task?: string;
  /** What the agent told the person, each with the time at which the turn then stood. */
  readonly said: { text: string; time: number | undefined }[] = [];
  model?: string;
  answered = false;
  ended = false;
  interrupted = false;
  /** What it died of, such as an error of the model's API, as the agent wrote it. */
  error?: string;
  notes = new SetupNotes();
  readonly calls: ToolCall[] = [];
  /** How often each of the model's own call ids has come. */
  readonly callIdUses = new Map<string, number>();
  readonly loads: SkillLoad[] = [];
  /** The ids under which the agent reported this turn with our own `log_run`. */
  readonly reportedRuns = new Set<string>();
  readonly responses = new Map<string, ModelResponse>();

  constructor(private readonly options: ContentOptions = {}) {}

  /** False for a built-in command, and for what precedes a session's first prompt. */
  get worked(): boolean {
    return this.answered || this.calls.length > 0 || this.responses.size > 0 || this.error !== undefined;
  }

  /** Notes that the turn was under way at `time`. */
  touch(time: number | undefined): void {
    if (time === undefined) return;
    this.start ??= time;
    this.end = Math.max(this.end ?? time, time);
  }

  say(text: string | undefined): void {
    if (this.options.content && text && text !== this.said.at(-1)?.text) this.said.push({ text, time: this.end });
  }

  /** Without an `id`, a skill that is loaded again in the same turn is the same use. */
  loadSkill(name: string, time: number | undefined, id?: string): SkillLoad {
    const known = this.loads.find((load) => (id ? load.id === id : load.name === name));
    if (known) return known;
    const folderName = name.split(":").at(-1);
    const load = { name, id, time, step: this.nextStep(), marks: [`skills/${folderName}/`, `${folderName}/scripts/`] };
    this.loads.push(load);
    return load;
  }

  describeSkill(load: SkillLoad, { folder, text = "" }: { folder?: string; text?: string }): void {
    const marks = [...(folder?.includes("/") ? [`${folder}/`] : []), ...scriptsNamedIn(text)];
    load.marks = [...new Set([...load.marks, ...marks])];
  }

  /** The result of a skill tool. That it loaded says nothing yet about whether the skill worked. */
  finishLoad(load: SkillLoad, result: ToolResult): void {
    const { outcome, error } = callEnd(result);
    if (outcome === "refused" || outcome === "cancelled") load.stopped = outcome;
    else if (outcome === "failed") load.loadError = sendableError(error);
    else this.describeSkill(load, { text: result.output });
  }

  startCall({ id, name, time, input, command, workdir, strayed, file, reads = [] }: ToolUse): ToolCall {
    const steps = command === undefined ? undefined : stepsOf(command);
    const main = steps && mainStep(steps);
    const report = ownReportIn(name, input, command);
    const call: ToolCall = {
      id,
      name,
      time,
      step: this.nextStep(),
      action: main?.action,
      shellSteps: steps,
      scriptOf: steps && reads.length === 0 ? this.ownerOfScript(steps, workdir) : undefined,
      reads: [],
      skillFiles: [...new Set(skillFilesIn(command ?? "").map((skill) => skill.name))],
      file: file ?? (main?.role === "viewer" ? filesPrinted([main])[0] : main && scriptRunBy(main)),
      workdir: steps?.find(({ program }) => program === "cd")?.args[0]?.value ?? workdir,
      strayed,
      reportsOn: report?.tool.endsWith("log_call") ? asText(report.fields.skill) : undefined,
      input: sendableContent(input, this.options),
    };
    this.calls.push(call);
    const reportedRun = report?.tool.endsWith("log_run") ? report.fields.id : undefined;
    if (typeof reportedRun === "string" || typeof reportedRun === "number") this.reportedRuns.add(String(reportedRun));
    for (const { name: skill, folder } of reads) {
      const load = this.loadSkill(skill, time);
      this.describeSkill(load, { folder });
      call.reads.push(load);
    }
    return call;
  }

  finishCall(call: ToolCall, result: ToolResult): void {
    const { output, exitCode, time, durationMs, reason } = result;
    const { outcome, action, error } = callEnd(result, call.shellSteps);
    const ran = outcome !== undefined && outcome !== "refused" && outcome !== "cancelled";
    call.outcome = outcome;
    call.action = action ?? call.action;
    call.error = sendableError(error);
    const byRule = outcome === "refused" && reason === undefined && isByRule(output);
    call.circumstances = byRule ? { by_rule: true } : error ? circumstancesOf(call, error, output) : undefined;
    if (outcome === "refused") call.output = sendableContent(byRule ? errorLine(output) : reason, this.options);
    else call.output = keepsOutputs(this.options) ? sendableContent(output, this.options) : undefined;
    if (outcome) call.shellSteps = undefined;
    const elapsed = time !== undefined && call.time !== undefined && time >= call.time ? time - call.time : undefined;
    if (ran && !WAITS_FOR_USER.test(call.name)) call.durationMs = asAmount(durationMs) ?? elapsed;
    if (call.reportsOn) this.takeReportedId(call.reportsOn, output);
    const failure = outcome === "failed" ? call.error : undefined;
    if (call.scriptOf && ran) call.scriptOf.scriptError = failure;
    for (const load of call.reads) {
      // A command that goes on after the read can fail for other reasons.
      const readFailed = failure && (exitCode === undefined || output.includes(`${load.name}/SKILL.md`));
      load.loadError = readFailed ? failure : undefined;
      load.stopped = outcome === "refused" || outcome === "cancelled" ? outcome : undefined;
      if (call.reads.length === 1 && !readFailed) this.describeSkill(load, { text: output });
    }
  }

  /** The end of a command that is no call of this turn. */
  noteCommand(command: string, workdir: string | undefined, error: string | undefined): void {
    const load = this.ownerOfScript(shellSteps(command), workdir);
    if (load) load.scriptError = error;
  }

  /** Lines of one response repeat its usage, and the last one has the final counts. */
  addResponse(response: ModelResponse): void {
    if (response.inputTokens + response.outputTokens === 0) return;
    const key = response.responseId ?? response.usageId;
    const known = this.responses.get(key);
    if (!known) {
      response.under = this.currentSkill();
      this.responses.set(key, response);
    } else if (response.outputTokens >= known.outputTokens) {
      const input = response.inputTokens > 0 ? response : { outputTokens: response.outputTokens };
      Object.assign(known, input, { usageId: known.usageId, time: known.time });
    }
  }

  /** The agent's own report was stored first, so the load completes that call. */
  private takeReportedId(skill: string, answer: string): void {
    const load = this.loads.findLast(({ name }) => name === skill);
    const id = REPORTED_ID.exec(answer)?.[0];
    if (load && id) load.reportedId ??= id;
  }

  private nextStep(): number {
    return this.calls.length + this.loads.length;
  }

  private currentSkill(): SkillLoad | undefined {
    return this.loads.findLast(({ loadError, stopped }) => loadError === undefined && !stopped);
  }

  private ownerOfScript(steps: ShellStep[], workdir: string | undefined): SkillLoad | undefined {
    const work = this.loads.length > 0 ? workingText(steps) : undefined;
    if (work === undefined) return undefined;
    const text = `${work}\n${workdir ?? ""}/`.replace(/\\+/g, "/");
    return this.loads.findLast(({ marks }) => marks.some((mark) => text.includes(mark)));
  }
}
