// The line that mends an issue. It is written for an agent, so it is in English whatever the reader's language.

import { PERSONAL_AGENT } from "../../rules/agent-sources.ts";
import type { IssueCause } from "../../wire/issue-names.ts";
import type { IssueFacts, IssueFix } from "../../wire/issues.ts";
import { agreedOn, sessionsWhere, votesFor } from "../agreement.ts";
import { advisable, checked } from "../checked.ts";
import { banIn, choreIn } from "../chores.ts";
import type { SampledRun } from "../evidence.ts";
import { NEARLY_ALL } from "../facts.ts";
import { NO_SUCH_TASK } from "../find/known-errors.ts";
import { typical } from "../recurring.ts";
import { wellKnownWayOut } from "../well-known.ts";
import { formatFirst, lintRules, quickerCheck } from "./checks.ts";
import { copyExactly, readBeforeEdit, readInParts } from "./edits.ts";
import { command, line, listOf, tool } from "./line.ts";
import { badArgument, badOptions, lostOptions } from "./options.ts";
import { missingPaths } from "./paths.ts";

type Writer = (issue: IssueFacts, sample: readonly SampledRun[]) => string | undefined | false;

/** The form that worked, in place of the one that did not or before it. */
function workedForm({ worked_next: next, error }: IssueFacts, reason = "fails"): string | undefined {
  if (!next) return undefined;
  const [tried, worked] = [checked("command", next.tried), advisable(next.worked)];
  if (next.how === "first") return line`Run ${worked} before ${tried}, which fails without it.`;
  if (NO_SUCH_TASK.test(error ?? "")) return line`Run ${worked}; there is no ${tried} here.`;
  return line`Use ${worked}, not ${tried}, which ${reason} here.`;
}

function wayOut(issue: IssueFacts): string | undefined {
  return wellKnownWayOut(issue.error, command(issue)) ?? workedForm(issue);
}

function setUpStep(sample: readonly SampledRun[]): string | undefined {
  return votesFor(sample, ({ next }) => (next?.how === "first" ? advisable(next.worked) : undefined))[0]?.value;
}

/** Where Python has no environment of the project's, and uv brings the packages. */
function withPackages({ commonest }: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  const sessions = sessionsWhere(sample, ({ next }) => /^uv run\b/.test(next?.worked ?? ""));
  return sessions < 2
    ? undefined
    : line`Python here lacks ${listOf(commonest, "name")}. Start it with \`uv run\`, and name each package after \`--with\`.`;
}

const WRITERS: Partial<Record<IssueCause, Writer>> = {
  failure: (issue) =>
    wayOut(issue) ??
    (issue.answered_anyway >= 2 &&
      line`If ${tool(issue)} fails, say that you could not look it up. Do not guess the answer.`),
  missing_command: (issue, sample) => {
    const { worked_next: next, commonest: [missing] = [] } = issue;
    const name = checked("program", missing?.name);
    if (next?.how === "first") return line`If ${name} is not found, run ${advisable(next.worked)} first.`;
    if (/^(?:pnpm|npm|yarn) exec /.test(issue.action ?? "")) {
      return line`${command(issue)} does not work, since ${name} is no dependency of this project. Use the scripts in \`package.json\`.`;
    }
    const isNeverMended = sessionsWhere(sample, (clue) => clue.next?.how === "first") === 0;
    return (
      line`There is no ${name} here; use ${advisable(next?.worked)}.` ??
      (isNeverMended && line`${name} is not on the PATH here.`)
    );
  },
  missing_module: (issue, sample) =>
    line`If ${checked("name", issue.commonest[0]?.name)} cannot be loaded, run ${setUpStep(sample)} first.` ??
    workedForm(issue, "lacks packages") ??
    withPackages(issue, sample),
  stale_build: (issue, sample) =>
    line`${command(issue)} loads built files. If an export is missing from them, run ${setUpStep(sample)} first.`,
  old_node: (issue) =>
    line`Your shell may start with an older Node.js than this project needs. Check \`node --version\` against \`engines\` or \`.nvmrc\` before ${command(issue)}, and switch to that version.`,
  sandboxed: (issue) =>
    line`If you are in a sandbox, ask to run ${command(issue)} outside it from the start. It fails inside.`,
  missing_variable: (issue) =>
    line`${command(issue) ?? tool(issue)} needs ${listOf(issue.commonest, "name")}, which is not set in your shell. Load the project's environment first, as its docs or scripts do.`,
  bad_option: badOptions,
  bad_argument: badArgument,
  lost_options: lostOptions,
  bad_quoting: (issue) =>
    line`The shell of ${tool(issue)} keeps stopping at your quotes. Put a pattern in single quotes, and a script in a quoted here-document.`,
  unmatched_glob: (issue) =>
    /\/\[[\w.]+\]/.test(issue.error ?? "")
      ? line`The shell of ${tool(issue)} is zsh, which takes a folder such as \`[slug]\` for a pattern. Put every path with brackets in quotes, also for ${command(issue)}.`
      : line`The shell of ${tool(issue)} is zsh, which stops at a pattern that matches no file. Quote a pattern or a URL that is meant for the program, and use \`find\` to see whether files exist.`,
  missing_path: missingPaths,
  missing_skill_file: missingPaths,
  wrong_folder: (issue) =>
    line`${tool(issue)} stays in the folder of your last \`cd\`. Run commands from the project's root, and put a \`cd\` in parentheses with its command.`,
  blocked_wait: (issue, sample) =>
    line`${tool(issue)} blocks a command that starts with a long \`sleep\`. Run a long job in the background and wait to be told that it has ended${sessionsWhere(sample, ({ action }) => action?.startsWith("gh ") === true) >= 2 ? ", and wait for CI with `gh pr checks --watch`" : ""}.`,
  lost_connection: (issue) =>
    line`${command(issue)} often loses its connection here. Run it once more before you look for another cause, and do not hide its errors.`,
  ignored_path: (issue) =>
    line`Git ignores ${listOf(issue.commonest, "file")} here. Leave what it ignores out of \`git add\`, unless the user asks for it.`,
  large_file: readInParts,
  folder_read: (issue) => line`${tool(issue)} opens files only. List a folder with \`ls\`.`,
  unread_edit: readBeforeEdit,
  stale_edit: (issue) =>
    line`${checked("command", typical(issue)[0]?.name)} rewrites files. After it, read a file again before ${tool(issue)}.`,
  missed_edit: copyExactly,
  ambiguous_edit: (issue) =>
    line`Give ${tool(issue)} enough of the lines around a change to match one place only, or ask it to replace all.`,
  unformatted: formatFirst,
  broken_rule: lintRules,
  check_error: wayOut,
  // A command that is stopped in few of the sessions goes through in many more.
  refusal: (issue) =>
    workedForm(issue, "is refused") ??
    (issue.sessions >= issue.total_sessions / 20 &&
      line`Leave ${listOf(issue.commonest, "command", "or") ?? tool(issue)} to the user, unless they ask you for it.`),
  correction: ({ worked_next: next }, sample) =>
    line`Use ${advisable(next?.worked)}, not ${checked("name", next?.tried)}.` ??
    agreedOn(sample, NEARLY_ALL, ({ quote = "" }) => banIn(quote)) ??
    undefined,
  reminder: ({ quotes: [quote = ""] }) => choreIn(quote)?.line,
  missing_skill: (issue) => line`There is no skill ${tool(issue)}. Load only the skills that are listed to you.`,
  missing_tool: (issue) =>
    line`There is no tool or sub-agent ${listOf(issue.commonest, "name", "or")}. Call only those that are listed to you.`,
  reread: ({ commonest, total_sessions }) => {
    const files = commonest.filter(({ sessions }) => sessions >= total_sessions / 20);
    return line`Do not page through ${listOf(files, "file", "or")} a piece at a time. Find all the parts that you need with one search, and read them in one step.`;
  },
  polling: (issue) =>
    line`Each call of ${listOf(issue.commonest, "command", "or")} costs a whole request. Wait for a job with one call that blocks until it ends, or with the longest wait that the tool allows.`,
  slow_action: quickerCheck,
  loop: (issue) =>
    line`Do not repeat a call of ${command(issue) ?? tool(issue)}. If two tries bring nothing new, stop and say what is missing.`,
};

/** A skill's own text is the place for a rule about a command that it prescribes. */
const OF_SKILLS: readonly IssueCause[] = ["failure", "missing_command", "bad_option", "missing_path"];

export function instructionFile({ agent, subject }: IssueFacts): string {
  if (/gemini/i.test(agent)) return "GEMINI.md";
  // An import may have renamed the agent, but Claude Code's tools alone have capitals.
  return /claude/i.test(agent) || /^[A-Z][a-z]+$/.test(subject ?? "") ? "CLAUDE.md" : "AGENTS.md";
}

function skillBehind({ commonest: [first] }: IssueFacts, sample: readonly SampledRun[]): string | null {
  const named = sample.filter(({ clues }) => !first || clues.some(({ name }) => name === first.name));
  return agreedOn(named, NEARLY_ALL, ({ under }) => under);
}

export function fixFor(issue: IssueFacts, sample: readonly SampledRun[]): IssueFix | null {
  const text = WRITERS[issue.cause]?.(issue, sample);
  if (!text) return null;
  const skill = OF_SKILLS.includes(issue.cause) && issue.sessions >= 3 ? skillBehind(issue, sample) : null;
  if (skill !== null) return { file: "SKILL.md", text, skill, prompt: null };
  const prompt = agreedOn(sample, NEARLY_ALL, (_, run) => run.prompt);
  // Only an agent that is no coding agent counts as having answered anyway, whether or not it names a project.
  const hasFolder = issue.answered_anyway === 0 && sample.some(({ project }) => project !== null);
  const worksInFolder = hasFolder || issue.action !== null || PERSONAL_AGENT.test(issue.agent);
  return { file: prompt === null && worksInFolder ? instructionFile(issue) : null, text, skill: null, prompt };
}
