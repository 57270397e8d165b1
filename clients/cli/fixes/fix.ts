// `fix` and `checkup --fix`: show the diff, ask, write.
import { realpathSync } from "node:fs";
import { basename } from "node:path";
import type { Issue, IssueDecision } from "../../../schema/wire/issues.ts";
import { countOf, oneLine } from "../../../schema/wording/format.ts";
import { type Project, Projects } from "../../agents/transcripts/projects.ts";
import { Api } from "../api.ts";
import { confirm } from "../confirm.ts";
import { errorMessage } from "../errors.ts";
import { type OutputOptions, printNote, printResult } from "../output.ts";
import { withProjectFiles } from "./in-project.ts";
import { shownPath } from "./instruction-files.ts";
import { readJournal, writeJournal } from "./journal.ts";
import { type LeftOut, planFixes } from "./plan.ts";
import { addVersion, isForPrompt, planVersions } from "./prompt-versions.ts";
import { planUndo } from "./undo.ts";

export interface FixOptions extends OutputOptions {
  dryRun?: boolean;
  yes?: boolean;
  undo?: boolean;
}

const FILE_KINDS = ["CLAUDE.md", "GEMINI.md", "SKILL.md"] as const;

export function currentProject(): Project {
  const { name, root } = new Projects().of(process.cwd());
  return { name, root: realpathSync(root) };
}

function describeLeftOut(leftOut: readonly LeftOut[]): string {
  const lines = leftOut.map(({ id, title, reason }) => `  ${oneLine(title)}  [${id}]\n    ${oneLine(reason)}`);
  return lines.length === 0 ? "" : `Left out:\n${lines.join("\n")}\n`;
}

/** False after a dry run. Where nobody can be asked, only `--yes` is a yes. */
async function approve(shown: string, hasChanges: boolean, { dryRun, yes, json }: FixOptions): Promise<boolean> {
  if (shown !== "" && !json) process.stdout.write(`${shown}\n`);
  if (dryRun || !hasChanges) return false;
  await confirm("Write this?", "Nothing was changed.", { yes, json });
  return true;
}

/** The files are changed whether or not the server hears of it. */
async function mark(id: string, decision: IssueDecision, api?: Api): Promise<void> {
  try {
    await (api ?? new Api()).patch(`/v1/issues/${id}`, decision);
  } catch (error) {
    printNote(`The server did not mark ${id} as ${decision.status}: ${errorMessage(error)}`);
  }
}

/** `server` is where the issues came from. It is told of each fix but the `unmarked`, and takes those that belong in a prompt. */
export async function writeFixes(
  project: Project,
  listed: readonly Issue[],
  options: FixOptions & { areNamed?: boolean; leftOut?: LeftOut[]; unmarked?: string[] },
  server?: Api,
): Promise<void> {
  const { issues } = await withProjectFiles(listed, [project]);
  const forPrompts = server ? issues.filter(isForPrompt) : [];
  const forFiles = issues.filter((issue) => !forPrompts.includes(issue));
  const { drafts, fixes, leftOut } = planFixes(project, forFiles, options.areNamed ?? false);
  const [versions, notInPrompts] = server ? await planVersions(server, forPrompts) : [[], []];
  leftOut.push(...notInPrompts, ...(options.leftOut ?? []));

  const diff = [drafts.diff(project.root), ...versions.map((version) => version.diff)].filter(Boolean).join("\n");
  const written = await approve([diff, describeLeftOut(leftOut)].filter(Boolean).join("\n"), diff !== "", options);
  const said: string[] = [];
  const added: { prompt: string; version: string }[] = [];
  if (written && fixes.length > 0) {
    const journal = readJournal();
    drafts.write();
    writeJournal([
      ...journal,
      { root: project.root, time: Date.now(), fixes, files: drafts.changes(), isMarked: server !== undefined },
    ]);
    said.push(`Wrote the fixes of ${countOf(fixes.length, "issue")}. \`agentvitals fix --undo\` takes them back.`);
  }
  if (written && server) {
    for (const { id, path } of fixes.filter((fix) => !options.unmarked?.includes(fix.id))) {
      const file = FILE_KINDS.find((name) => name === basename(path)) ?? "AGENTS.md";
      await mark(id, { status: "fixed", file }, server);
    }
    for (const draft of versions) {
      const [prompt, version] = [oneLine(draft.prompt), await addVersion(server, draft)];
      added.push({ prompt: draft.prompt, version });
      said.push(
        `Added version ${version} of ${prompt}. It gets no traffic until you start an experiment or promote it.`,
      );
    }
  }
  const result = {
    project: project.name,
    written,
    fixes: fixes.map(({ id, path }) => ({ id, file: shownPath(project.root, path) })),
    versions: added,
    left_out: leftOut,
    diff,
  };
  const nothing = diff === "" ? `There is no fix to write in ${oneLine(project.name)}.` : "Nothing was changed.";
  printResult(options, result, () => said.join("\n") || nothing);
}

export async function undoFixes(given: readonly string[], options: FixOptions): Promise<void> {
  const { name, root } = currentProject();
  const { drafts, ids, marked, journal } = planUndo(root, given);
  const diff = drafts.diff(root);
  const written = await approve(diff, ids.length > 0, options);
  if (written) {
    drafts.write();
    writeJournal(journal);
    for (const id of marked) await mark(id, { status: "open" });
  }
  const nothing = ids.length === 0 ? `There is no fix to undo in ${oneLine(name)}.` : "Nothing was changed.";
  printResult(options, { project: name, written, undone: ids, diff }, () =>
    written ? `Took back the fixes of ${countOf(ids.length, "issue")}.` : nothing,
  );
}
