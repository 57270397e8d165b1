// The live site's addresses. Each keeps the reader's period, and a list's filters stay with it and its entries.
import { dayOf, daysEnding, dayToDate } from "../../../schema/plain/days.ts";
import { currentRange, DEFAULT_DAYS, isChosen, today } from "../lib/range.ts";
import { paramsOf, withQuery } from "../lib/url-state.ts";
import type { Links } from "../views/links.tsx";
import { RUN_FILTERS } from "./runs/filter-names.ts";

type Query = Parameters<typeof withQuery>[1];

const SKILL_FILTERS = ["agent", "environment", "q", "level", "skills-sort"];

function keptUnder(section: string, names: readonly string[]): Query {
  return location.pathname.startsWith(section) ? paramsOf(names) : {};
}

export function pageHref(path: string, query: Query = {}): string {
  return withQuery(path, { ...query, ...currentRange() });
}

/** The filters that both skills and runs have. */
export function sharedFilters(): Query {
  return paramsOf(["agent", "environment"]);
}

/** The runs behind a figure. It is of the period on screen, unless `filter` names days of its own. */
export function runsHref(filter: Query): string {
  const query = { ...sharedFilters(), ...filter, judged: "true" };
  if (filter.from || filter.days) return withQuery("/runs/", { to: currentRange().to || today(), ...query });
  // Left alone, the list of runs would cover all time.
  const from = isChosen(currentRange()) ? null : dayToDate(daysEnding(dayOf(Date.now()), Number(DEFAULT_DAYS)).from);
  return pageHref("/runs/", { ...query, from });
}

export function runListHref(path = "/runs/", query: Query = {}): string {
  return pageHref(path, { ...query, ...keptUnder("/runs/", [...RUN_FILTERS, "from", "sort"]) });
}

export const runHref = (id: string): string => runListHref("/runs/run/", { id });

export const promptHref = (name: string, version?: string): string => pageHref("/prompts/prompt/", { name, version });

export const experimentHref = (id: string): string => pageHref("/experiments/experiment/", { id });

export function liveLinks(): Links {
  const kept = keptUnder("/skills/", SKILL_FILTERS);
  return {
    runs: runsHref,
    issue: (id) => pageHref("/issues/issue/", { id }),
    experiment: experimentHref,
    skills: (filter) => pageHref("/skills/", { ...kept, ...filter }),
    subject: ({ name, kind, version }) => {
      if (kind === "prompt") return promptHref(name, version);
      return kind === "agent"
        ? pageHref("/agents/agent/", { name })
        : pageHref("/skills/skill/", { name, kind, ...kept });
    },
  };
}
