// The two versions that the options name: two commands, or a coding agent without and with a change.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Side } from "../../../schema/wire/evals.ts";
import { CliError } from "../errors.ts";
import { isInside, readIfPresent } from "../files.ts";
import { findFiles, isSkillFile } from "../import/files.ts";
import { readFrontMatter } from "../scan/front-matter.ts";
import { isLeftOver } from "../scan/installed-plugins.ts";
import { CODING_AGENTS, type CodingAgentOptions, codingProgram } from "../trials/coding-agents.ts";
import type { Edit } from "../trials/folder-copy.ts";
import { type AgentRun, ownProgram, SetUpFault, type Version } from "../trials/runner.ts";

export interface VersionOptions extends CodingAgentOptions {
  cases: string;
  baseline?: string;
  candidate?: string;
  skill?: string;
  rule?: string;
}

export interface Versions extends Record<Side, Version> {
  /** The names that the skill under test goes by: its folder's, and its own. */
  skillNames: string[];
}

type Agent = (typeof CODING_AGENTS)[keyof typeof CODING_AGENTS];
type Change = Record<Side, Edit[]> & Pick<Versions, "skillNames">;

const IN_BASELINE = "so the baseline would have it too.";

/** Under any of these names, in the user's own folders. */
async function findInstalled(agent: Agent, names: string[]): Promise<string | undefined> {
  const files = await findFiles(agent.userSkillFolders().filter(existsSync), () => {});
  return files
    .map(({ path }) => path)
    .filter((path) => isSkillFile(path) && !isLeftOver(path))
    .find((path) => namesOf(dirname(path), readIfPresent(path) ?? "").some((name) => names.includes(name)));
}

function namesOf(folder: string, text: string): string[] {
  const name = basename(folder);
  return [name, readFrontMatter(text, name).name ?? name];
}

async function skillChange(agent: Agent, skill: string): Promise<Change> {
  const folder = resolve(basename(skill) === "SKILL.md" ? dirname(skill) : skill);
  const [name, text] = [basename(folder), readIfPresent(join(folder, "SKILL.md"))];
  if (text === undefined) throw new CliError(`${folder} has no SKILL.md.`);
  const skillNames = namesOf(folder, text);
  const installed = await findInstalled(agent, skillNames);
  if (installed)
    throw new CliError(`${name} is installed in ${dirname(installed)}, ${IN_BASELINE} Move it elsewhere for the test.`);
  const ownPlace = isInside(".", folder) ? relative(".", folder) : "";
  const places = [...agent.skillFolders.map((skills) => join(skills, name)), ...(ownPlace ? [ownPlace] : [])];
  const baseline = places.map((place) => ({ path: place }));
  const path = join(agent.skillFolders[0], name);
  // With its text spelled out, an eval is not resumed after the skill has been edited.
  const candidate = [...baseline, { path, copyOf: realpathSync(folder) }, { path: join(path, "SKILL.md"), text }];
  return { baseline, candidate, skillNames };
}

/** A rule that the file holds already, such as one that `fix` wrote, is taken out for the baseline. */
function ruleChange({ instructionFile, userInstructionFile }: Agent, rule: string): Change {
  if (readIfPresent(userInstructionFile())?.includes(rule))
    throw new CliError(`The rule is in ${userInstructionFile()}, ${IN_BASELINE} Take it out for the test.`);
  // Claude Code may reach AGENTS.md through its own file.
  const holders = [...new Set([instructionFile, "AGENTS.md"])].flatMap((path) => {
    const text = readIfPresent(path);
    return text?.includes(rule) ? { path, text: text.replaceAll(rule, "") } : [];
  });
  const added = { path: instructionFile, text: `${readIfPresent(instructionFile) ?? ""}\n${rule}\n` };
  return { baseline: holders, candidate: holders[0]?.path === instructionFile ? [] : [added], skillNames: [] };
}

export function checkBaseline({ pluginSkills }: AgentRun, skillNames: string[]): void {
  const same = pluginSkills?.find((offered) => skillNames.some((name) => offered.endsWith(`:${name}`)));
  if (same) throw new SetUpFault(`A plugin supplies ${same}, ${IN_BASELINE} Disable the plugin for the test.`);
}

export async function chooseVersions(options: VersionOptions): Promise<Versions> {
  const { baseline, candidate, skill, with: name } = options;
  const rule = options.rule?.trim();
  if (baseline && candidate && !name && !skill && !rule) {
    return {
      baseline: { program: ownProgram(baseline) },
      candidate: { program: ownProgram(candidate) },
      skillNames: [],
    };
  }
  if (!name || baseline || candidate || Boolean(skill) === Boolean(rule)) {
    throw new CliError("Give --baseline and --candidate, or else --with and one of --skill and --rule.");
  }
  const change = skill
    ? await skillChange(CODING_AGENTS[name], skill)
    : ruleChange(CODING_AGENTS[name], rule as string);
  const version = (side: Side): Version => ({
    program: codingProgram(name, options),
    copy: { of: process.cwd(), edits: change[side], without: resolve(options.cases) },
  });
  return { baseline: version("baseline"), candidate: version("candidate"), skillNames: change.skillNames };
}
