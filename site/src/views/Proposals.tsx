import type { JSX } from "preact";
import { type CauseRow, type Entry, toCauseRows } from "../../../schema/issues/attention.ts";
import type { Issue } from "../../../schema/wire/issues.ts";
import type { Fix, Proposal } from "../../../schema/wire/proposals.ts";
import { describeAftermath } from "../../../schema/wording/attention.ts";
import { findingOf } from "../../../schema/wording/findings.ts";
import { describeFix } from "../../../schema/wording/fixes.ts";
import { dateOf } from "../../../schema/wording/format.ts";
import { describeProposal } from "../../../schema/wording/proposals.ts";
import { joinSentences } from "../../../schema/wording/sentences.ts";
import { Badge, type Tone } from "../components/Badge.tsx";
import { Capped } from "../components/Capped.tsx";
import { Section } from "../components/Layout.tsx";
import { Notice } from "../components/States.tsx";
import { formatTime } from "../lib/format.ts";
import { language, t } from "../lib/language.ts";
import { DEFAULT_DAYS, today } from "../lib/range.ts";
import { NextStep } from "./Attention.tsx";
import { runsOfPattern } from "./agents/Suggestions.tsx";
import { Decision } from "./Decision.tsx";
import { Diff, partsOfPatch } from "./Diff.tsx";
import { IssueEvidence, IssueTitle } from "./Issues.tsx";
import { RunsLink, SubjectLink } from "./links.tsx";

const FIX_TONES: Record<Fix["verdict"], Tone> = {
  helped: "good",
  worse: "bad",
  no_change: "neutral",
  too_early: "accent",
};

function FixVerdict({ fix }: { fix: Fix | null }): JSX.Element | null {
  return fix && <Notice tone={FIX_TONES[fix.verdict]}>{describeFix(fix, language())}</Notice>;
}

function Aftermath({ entry }: { entry?: Entry }): JSX.Element | null {
  const sentences = entry ? describeAftermath(entry, language()) : [];
  return sentences.length > 0 ? <p class="muted small">{joinSentences(sentences, language())}</p> : null;
}

function ProposalRow({ proposal, entry }: { proposal: Proposal; entry?: Entry }): JSX.Element {
  const { title, evidence, action } = describeProposal(proposal, language());
  const { subject, subject_kind, status, priority, findings, fix, closed_at } = proposal;
  const candidate = findingOf(findings, "candidate");
  const pattern = findingOf(findings, "pattern");
  const runs = pattern && runsOfPattern(subject, pattern);
  return (
    <li class="entry">
      <div class="entry-text">
        <div class="row">
          <h3>
            <SubjectLink name={subject} kind={subject_kind} version={candidate?.version} text={title} />
          </h3>
          {status === "pending" && priority === "critical" && <Badge tone="bad">{t.report.priorities.critical}</Badge>}
          {status !== "pending" && (
            <span class="muted small">
              {t.proposalsPage[status]} · {formatTime(closed_at)}
            </span>
          )}
        </div>
        {!fix && <p>{evidence}</p>}
        {status === "pending" && candidate?.diff && <Diff parts={partsOfPatch(candidate.diff)} />}
        {status === "pending" && <NextStep>{action}</NextStep>}
        <FixVerdict fix={fix} />
        <Aftermath entry={entry} />
        {runs && (
          <p class="row controls">
            <RunsLink filter={{ ...runs, days: DEFAULT_DAYS, to: closed_at ? dateOf(closed_at) : today() }} />
          </p>
        )}
      </div>
      <Decision proposals={[proposal]} />
    </li>
  );
}

function IssueRow({ issue, proposals, entry }: CauseRow & { issue: Issue }): JSX.Element {
  return (
    <li class="entry">
      <div class="entry-text">
        <div class="row">
          <IssueTitle issue={issue} />
        </div>
        <IssueEvidence issue={issue} />
        {proposals.map(({ id, fix }) => (
          <FixVerdict key={id} fix={fix} />
        ))}
        <Aftermath entry={entry} />
      </div>
      <Decision issue={issue} proposals={proposals} />
    </li>
  );
}

interface CauseRowsProps {
  entries?: Entry[];
  proposals: Proposal[];
  limit?: number;
}

export function CauseRows({ entries = [], proposals, limit = Infinity }: CauseRowsProps): JSX.Element {
  const rows = toCauseRows(entries, proposals).map(({ issue, proposals: own, entry }) =>
    issue ? (
      <IssueRow key={issue.id} issue={issue} proposals={own} entry={entry} />
    ) : (
      own.map((proposal) => <ProposalRow key={proposal.id} proposal={proposal} entry={entry} />)
    ),
  );
  return (
    <Capped items={rows} limit={limit}>
      {(shown) => shown.length > 0 && <ul class="card rows">{shown}</ul>}
    </Capped>
  );
}

/** Pending proposals, with chores after measured gains, and the many for seldom used skills folded into one line. */
export function WorthDoing({ proposals }: { proposals: Proposal[] }): JSX.Element | null {
  if (proposals.length === 0) return null;
  const seldomUsed = proposals.filter(({ kind }) => kind === "low_usage");
  const others = proposals.filter(({ kind }) => kind !== "low_usage");
  const isChore = ({ kind }: Proposal): number => Number(kind === "outdated");
  return (
    <Section title={t.overviewPage.worthDoing} hint={t.overviewPage.worthDoingHint}>
      <CauseRows proposals={others.sort((first, second) => isChore(first) - isChore(second))} limit={3} />
      <Capped items={seldomUsed} limit={0} summary={t.report.lowUseProposals({ count: seldomUsed.length })}>
        {(shown) => <CauseRows proposals={shown} />}
      </Capped>
    </Section>
  );
}

/** Fixed issues and applied proposals, and whether each helped. */
export function Fixes({ settled, proposals }: { settled: Entry[]; proposals: Proposal[] }): JSX.Element | null {
  if (settled.length + proposals.length === 0) return null;
  return (
    <Section title={t.proposalsPage.didTheFixesHelp}>
      <CauseRows entries={settled} proposals={proposals} limit={3} />
    </Section>
  );
}
