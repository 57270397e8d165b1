// What a search improves: a served prompt, or a file that the agent reads.
import { writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { needsAction } from "../../../schema/issues/status.ts";
import { createRedactor, type Redactor } from "../../../schema/redaction/redactor.ts";
import { escapeTemplate, renderTemplate } from "../../../schema/rules/templates.ts";
import type { AgentSettings } from "../../../schema/wire/agent-settings.ts";
import type { IssueList } from "../../../schema/wire/issues.ts";
import { agentPath, promptPath } from "../../../schema/wire/paths.ts";
import {
  type AddedVersion,
  type NewVersion,
  OPTIMIZER,
  type Prompt,
  type PromptVersion,
} from "../../../schema/wire/prompts.ts";
import type { Settings } from "../../../schema/wire/settings.ts";
import { Api, ApiError } from "../api.ts";
import { isServerKnown } from "../connection.ts";
import { CliError, errorMessage } from "../errors.ts";
import { isInside, readIfPresent } from "../files.ts";
import { printNote } from "../output.ts";
import type { Program, Version } from "../trials/runner.ts";

export interface Saved {
  version: string | null;
  /** The experiment that the new version started, for an agent with `ab_test`. */
  experiment: string | null;
  /** Where the better text of a file was written. */
  file: string | null;
}

export interface Target {
  name: string;
  /** The label of the current version. Null for a file. */
  parent: string | null;
  template: string;
  variables: string[];
  /** Templates that are not proposed again. */
  known: string[];
  goal: string | undefined;
  redactor: Redactor;
  /** The agent with `text` in the target's place. */
  version(program: Program, text: string): Version;
  /** Nothing goes live here. */
  save(better: Pick<NewVersion, "template" | "note" | "reasoning" | "measured">): Promise<Saved>;
}

const MOST_ISSUES = 5;

async function readGoal(api: Api, agent: string): Promise<string | undefined> {
  try {
    return (await api.get<AgentSettings>(agentPath(agent))).optimization_target ?? undefined;
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  }
}

export async function promptTarget(name: string, agent: string): Promise<Target> {
  const api = new Api();
  const [prompt, goal] = await Promise.all([api.get<Prompt>(promptPath(name)), readGoal(api, agent)]);
  const current = prompt.versions.find(({ version }) => version === prompt.current) as PromptVersion;
  return {
    name,
    parent: current.version,
    template: current.template,
    variables: current.variables,
    // A version that an earlier run of this search saved must not change the path of a replay.
    known: prompt.versions.filter(({ measured }) => !measured).map(({ template }) => template),
    goal,
    redactor: await createRedactor(await api.get<Settings>("/v1/settings")),
    version: (program, text) => ({ program, prompt: text }),
    async save(better) {
      const version = { ...better, parent: current.version, author: OPTIMIZER } satisfies NewVersion;
      const added = await api.post<AddedVersion>(promptPath(name, "versions"), version);
      return { version: added.version, experiment: added.experiment ?? null, file: null };
    },
  };
}

export async function fileTarget(file: string, examples: string): Promise<Target> {
  const path = relative(".", file);
  if (!isInside(".", file)) throw new CliError(`${file} must be inside this folder, which each run gets a copy of.`);
  const current = readIfPresent(path);
  if (current === undefined) throw new CliError(`There is no file ${file}.`);
  return {
    name: path,
    parent: null,
    template: escapeTemplate(current),
    variables: [],
    known: [],
    goal: `This is the file ${path}, which the agent reads. Keep its format, and any front matter.`,
    redactor: await createRedactor({ redaction: true, redaction_patterns: [] }),
    version: (program, text) => ({
      program,
      copy: { of: process.cwd(), edits: [{ path, text }], without: resolve(examples) },
    }),
    async save({ template }) {
      writeFileSync(`${path}.proposed`, `${renderTemplate(template, {})}\n`);
      return { version: null, experiment: null, file: `${path}.proposed` };
    },
  };
}

/** What keeps going wrong for this agent in real use. A search can do without it. */
export async function readOpenIssues(agent: string | undefined): Promise<string[]> {
  if (agent === undefined || !isServerKnown()) return [];
  try {
    const { issues } = await new Api().get<IssueList>("/v1/issues", { agent });
    return issues
      .filter(needsAction)
      .slice(0, MOST_ISSUES)
      .map(({ title, fix }) => `An open issue: ${title}${fix ? `. Its fix: ${fix.text}` : ""}`);
  } catch (error) {
    printNote(`The search goes on without the open issues: ${errorMessage(error)}`);
    return [];
  }
}
