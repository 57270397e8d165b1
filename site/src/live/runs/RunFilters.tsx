import type { ComponentChildren, JSX } from "preact";
import { Field, Form } from "../../components/Controls.tsx";
import { t } from "../../lib/language.ts";
import { setParam, useParam } from "../../lib/url-state.ts";
import { RUN_FILTERS } from "./filter-names.ts";
import { successLabel } from "./SuccessBadge.tsx";

type Filters = Record<(typeof RUN_FILTERS)[number], string>;

/** The filters in the URL, under the API's own names. */
export function useRunFilters(): Filters {
  return Object.fromEntries(RUN_FILTERS.map((name) => [name, useParam(name)[0]])) as Filters;
}

function labelsOf(): Filters {
  const { common, runsPage: words, segments } = t;
  const { session, user, project, environment, release } = segments;
  return {
    ...{ q: words.search, agent: common.agent, prompt: common.prompt, prompt_version: words.promptVersion },
    ...{ model: words.model, success: common.outcome, tool: words.tool, failed_tool: words.failedTool },
    ...{ issue: words.issue, signal: words.signal, session, user, project, environment, release },
    ...{ reward: common.reward, min_reward: words.atLeast, max_reward: words.atMost },
    ...{ experiment: words.experiment, judged: words.testRuns },
  };
}

/** The filters that take one of a few values, and what each value is called. */
function choicesOf(): Partial<Record<keyof Filters, Record<string, string>>> {
  return {
    success: { true: successLabel(true), false: successLabel(false), unknown: successLabel(null) },
    signal: t.runSteps.signals,
    judged: { true: t.runsPage.asInVerdicts },
  };
}

function FilterField({ name, value }: { name: keyof Filters; value: string }): JSX.Element {
  const choices = choicesOf()[name];
  const kind = name.endsWith("_reward") ? { type: "number", step: "any" } : { type: name === "q" ? "search" : "text" };
  return (
    <Field label={labelsOf()[name]}>
      {choices ? (
        <select name={name}>
          {Object.entries({ "": t.runsPage.any, ...choices }).map(([choice, label]) => (
            <option key={choice} value={choice} selected={choice === value}>
              {label}
            </option>
          ))}
        </select>
      ) : (
        <input name={name} defaultValue={value} list={name === "agent" ? "agents" : undefined} {...kind} />
      )}
    </Field>
  );
}

/** The children stand beside the search. */
export function RunFilters({ agents, children }: { agents: string[]; children: ComponentChildren }): JSX.Element {
  const filters = useRunFilters();
  const folded = RUN_FILTERS.filter((name) => name !== "q");
  const apply = async (values: Record<string, string>): Promise<void> => {
    for (const name of [...RUN_FILTERS, "cursor"]) setParam(name, values[name]?.trim() || null);
  };
  return (
    <div class="card run-filters">
      <Form submit={t.runsPage.filter} onSubmit={apply}>
        <FilterField name="q" value={filters.q} />
        {children}
        <details>
          <summary>
            {t.runsPage.moreFilters}
            {folded
              .filter((name) => filters[name])
              .map((name) => (
                <span key={name} class="tag">
                  {labelsOf()[name]} <b>{choicesOf()[name]?.[filters[name]] ?? filters[name]}</b>
                </span>
              ))}
          </summary>
          <div class="fields">
            {folded.map((name) => (
              <FilterField key={name} name={name} value={filters[name]} />
            ))}
          </div>
          <datalist id="agents">
            {agents.map((agent) => (
              <option key={agent} value={agent} />
            ))}
          </datalist>
        </details>
      </Form>
    </div>
  );
}
