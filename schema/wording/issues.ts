import { CAUSES } from "../issues/causes.ts";
import { LOOKED_INTO } from "../issues/limits.ts";
import { quietSince, staysRed } from "../issues/recurring.ts";
import { hasUselessRule } from "../issues/status.ts";
import type { Language } from "../plain/language.ts";
import { shorten } from "../plain/shorten.ts";
import { PERSONAL_AGENT } from "../rules/agent-sources.ts";
import { WRAPPER } from "../rules/error-cause.ts";
import { withoutExitCode } from "../rules/error-line.ts";
import type { IssueCause } from "../wire/issue-names.ts";
import type { Issue, IssueFacts, IssueFix, IssueProof } from "../wire/issues.ts";
import { wording } from "./catalogue.ts";
import { formatUsd } from "./figures.ts";
import { dateOf, formatDuration } from "./format.ts";
import { joinSentences } from "./sentences.ts";

const LONGEST_QUOTE = 140;
const MOST_NAMES = 4;
/** Less than this is not worth a reader's glance. */
const LEAST = { costUsd: 0.005, timeMs: 1_000 };

const NAMED_IN_TITLE: readonly IssueCause[] = ["missing_command", "missing_module", "missing_variable", "model_claim"];
const QUOTED_IN_TITLE: readonly IssueCause[] = ["correction", "reminder"];

/** The start of a long path is the same in every error, and differs from one checkout to the next. */
const FROM_HOME = /(?<![\w/])\/(?:Users|home)(?:\/[\w.@-]+){2,12}(?=(?:\/[\w.@-]+){4})/g;

function code(text: string | null): string {
  return `\`${text ?? ""}\``;
}

function titleOf(issue: IssueFacts, language: Language): string {
  const { cause, subject, action, error, names, quotes, fix } = issue;
  const title = wording(language).issues.titles[cause === "check_error" ? "failure" : cause];
  if (typeof title === "string") return title;
  return title({
    what: code(action ?? subject),
    subject: subject ?? "",
    hasAction: action !== null,
    hasError: error !== null,
    isCommit: action === "git commit",
    error: shorten(withoutExitCode(error?.replace(WRAPPER, "").replace(FROM_HOME, "…") ?? ""), LONGEST_QUOTE),
    hasSeveral: issue.commonest.length > 1,
    hasName: issue.commonest.length > 0,
    name: shorten(issue.commonest[0]?.name ?? "", LONGEST_QUOTE),
    hasFix: fix !== null,
    staysRed: staysRed(issue) !== undefined,
    hasQuote: quotes.length > 0,
    quote: shorten(quotes[0] ?? "", LONGEST_QUOTE),
    count: names.length,
  });
}

function figuresOf(issue: IssueFacts, language: Language): string {
  const { issues: words, punctuation } = wording(language);
  const { cause, sessions, runs, calls, project, cost_usd, time_ms, share, tokens } = issue;
  if (cause === "model_claim") return words.reachInSample({ runs });
  // First messages and long ones are not read.
  const counts = { sessions, total: issue.total_sessions, atLeast: issue.kind === "correction" };
  // A coding agent always has sessions and a project, though a share link withholds that.
  const isOfAgent = project === null && !PERSONAL_AGENT.test(issue.agent);
  const reach = isOfAgent && runs === sessions ? words.reachInRuns(counts) : words.reach(counts);
  const countsRequests = cause === "cache_rebuild" || cause === "large_context";
  const figures = [
    calls > 0 && (countsRequests ? words.requests : words.calls)({ count: calls }),
    tokens && words.tokens({ tokens }),
    time_ms !== null && time_ms >= LEAST.timeMs && formatDuration(time_ms),
    cost_usd !== null && cost_usd >= LEAST.costUsd && formatUsd(cost_usd),
    share !== null && (CAUSES[cause].share === "time" ? words.shareOfTime : words.shareOfCost)({ share }),
  ].filter(Boolean);
  const home = project ?? (isOfAgent && !CAUSES[cause].anyProject ? issue.agent : "");
  const place = home === "" ? reach : words.ofProject({ reach, project: home });
  return figures.length === 0 ? place : words.figures({ reach: place, figures: figures.join(punctuation.comma) });
}

export function describeProof(proof: IssueProof, language: Language): string {
  const { issues, fixes } = wording(language);
  const { change, file, time, verdict, before, after, returned } = proof;
  return issues.proof.summary({
    change: issues.proof.changes[change]({ file: file ?? "", day: dateOf(time) }),
    verdict: returned ? issues.proof.returned : fixes.verdicts[verdict],
    hitBefore: before.sessions,
    before: before.total,
    hitAfter: after.sessions,
    after: after.total,
  });
}

/** Where its text belongs. */
export function describeFixPlace({ file, skill, prompt }: IssueFix, language: Language): string {
  const { places } = wording(language).issues;
  if (skill !== null) return places.skill({ skill });
  if (file !== null) return places.file({ file });
  return prompt === null ? places.agent : places.prompt({ prompt });
}

/** What a person can do about a cause that no line for the agent mends, or not alone. */
function remedyFor(issue: IssueFacts, language: Language): string | false {
  const { cause, agent, commonest, calls, time_ms } = issue;
  const { remedies, staysRed: mendIt } = wording(language).issues;
  const red = staysRed(issue);
  if (red) return mendIt(red);
  const isNeedless = cause === "steering" ? issue.quotes.length === 0 : cause === "reminder" && issue.fix !== null;
  if (!(cause in remedies) || isNeedless) return false;
  const remedy = remedies[cause as keyof typeof remedies];
  if (typeof remedy === "string") return remedy;
  const maker = /claude|codex/i.exec(agent)?.[0].toLowerCase() ?? "";
  return remedy({
    agent: maker,
    runsHooks: /^git (?:commit|push)$/.test(issue.action ?? ""),
    each: formatDuration((time_ms ?? 0) / calls),
    shortPauses: maker === "claude" ? (commonest[0]?.sessions ?? 0) : 0,
    hasFix: issue.fix !== null,
  });
}

function detailsOf(issue: IssueFacts, language: Language): (string | false)[] {
  const { issues: words, punctuation } = wording(language);
  const { cause, worked_next: next, commonest, names, quotes, answered_anyway, segment, trend } = issue;
  const list = (items: string[]): string => items.slice(0, MOST_NAMES).join(punctuation.comma);
  const isToldElsewhere =
    NAMED_IN_TITLE.includes(cause) ||
    cause === "cache_rebuild" ||
    cause === "unused_skills" ||
    staysRed(issue) !== undefined ||
    (commonest.length === 1 && commonest[0]?.name === (issue.action ?? issue.subject));
  const counted = commonest.map(({ name, sessions }, place) =>
    words.counted({ name: code(shorten(name, LONGEST_QUOTE)), sessions, isFirst: place === 0 }),
  );
  const said = quotes
    .slice(QUOTED_IN_TITLE.includes(cause) ? 1 : 0)
    .map((quote) => punctuation.quoted({ text: shorten(quote, LONGEST_QUOTE) }));
  const quiet = issue.proof === null && quietSince(issue);
  return [
    segment !== null && words.segment({ segment: list(Object.entries(segment).map((pair) => pair.join(" "))) }),
    commonest.length > 0 &&
      !isToldElsewhere &&
      (cause === "stale_edit" ? words.stale : words.commonest)({
        names: list(counted),
        sampled: issue.runs > LOOKED_INTO.runs ? LOOKED_INTO.runs : 0,
      }),
    next !== null &&
      cause !== "correction" &&
      (next.how === "first" ? words.workedFirst : words.workedInstead)({
        tried: code(next.tried),
        worked: code(next.worked),
        sessions: next.sessions,
      }),
    names.length > 0 && words.unused({ names: list(names.map(code)) }),
    cause === "unused_skills" &&
      commonest.length > 0 &&
      words.plugins({ names: list(commonest.map(({ name }) => code(name))) }),
    cause === "model_claim" && issue.error !== null && words.forExample({ reason: issue.error }),
    answered_anyway > 0 && words.answeredAnyway({ count: answered_anyway }),
    said.length > 0 && words.said({ quotes: list(said) }),
    quiet
      ? words.stopped({ day: dateOf(issue.last_seen), sessions: quiet })
      : trend !== "steady" && words.trends[trend],
    issue.proof !== null && describeProof(issue.proof, language),
    hasUselessRule(issue) && words.proof.removeRule,
    remedyFor(issue, language),
  ];
}

export function presentIssue(issue: IssueFacts, language: Language = "en"): Issue {
  const sentences = [figuresOf(issue, language), ...detailsOf(issue, language)].filter((text) => text !== false);
  return { ...issue, title: titleOf(issue, language), evidence: joinSentences(sentences, language) };
}
