// What a call is for, as far as its name or action tells.
import { PERSONAL_AGENT } from "../../rules/agent-sources.ts";
import { FILE_READERS } from "../../rules/shell/programs.ts";
import type { Work, WorkCall } from "../work.ts";

const READING_TOOL = /^(?:read|read_?file|view|view_?file)$/i;
const EDITING_TOOL = /edit|write|patch|replace|create/i;
const LOOKUP_TOOL = /(?:^|[\W_])(?:get|look_?up|search|find|fetch|retriev|query|list|read|check)/i;
/** Their answer is a person's, so "no" is a reply and not a refusal. */
const ASKING_TOOL = /plan_?mode|ask_?user|user_?input|^question$/i;
/** They are meant to be called again and again, or to take long. */
const WAITING =
  /wait|poll|watch|sleep|stdin|status|output|process|monitor|todo|think|read_bash|\bchecks\b|\bdev\b|\bserve\b/i;
const POLLS =
  /^(?:write_stdin|read_bash|BashOutput|TaskOutput|sleep|gh run (?:list|view)|gh pr checks)$|^(?!git )\S+ (?:status|capture\S*)$/;

export function isFileRead({ name, action }: WorkCall): boolean {
  return action === null ? READING_TOOL.test(name) : FILE_READERS.has(action);
}

/**
 * A project alone does not tell: a coding agent's telemetry names none, and any agent may have one. An import may have
 * renamed the agent, so commands and file reads in a project count too.
 */
export function isCodingWork({ agent, project, calls }: Work): boolean {
  if (PERSONAL_AGENT.test(agent)) return true;
  return project !== null && calls.some((call) => call.action !== null || isFileRead(call));
}

export function isEdit({ name, action }: WorkCall): boolean {
  return action === null && EDITING_TOOL.test(name) && !WAITING.test(name);
}

export function isLookup({ name, action }: WorkCall): boolean {
  return action === null && LOOKUP_TOOL.test(name.replace(/([a-z])([A-Z])/g, "$1_$2"));
}

export function asksPerson({ name }: WorkCall): boolean {
  return ASKING_TOOL.test(name);
}

export function isPoll({ name, action }: WorkCall): boolean {
  return POLLS.test(action ?? name);
}

export function waits({ name, action }: WorkCall): boolean {
  return WAITING.test(action ?? name);
}

const CHECKS: readonly [name: string, action: RegExp][] = [
  ["lint", /lint|biome|ruff|clippy|flake8|rubocop|prettier|\bfmt\b|format|\bvet\b/],
  ["types", /\btsc\b|type-?check|check-types|mypy|pyright/],
  ["test", /test|\bjest\b|mocha|rspec|phpunit/],
  ["build", /build|compile/],
];

/** `npm test` and `npx vitest` run the same tests, so they are one check. */
export function checkOf(action: string): string {
  return CHECKS.find(([, pattern]) => pattern.test(action))?.[0] ?? action;
}

export function programOf({ name, action }: Pick<WorkCall, "name" | "action">): string {
  return action?.split(" ", 1)[0] ?? name;
}
