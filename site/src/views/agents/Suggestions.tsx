import type { ComponentChildren, JSX } from "preact";
import type { PatternFacts, TraitKind } from "../../../../schema/wire/patterns.ts";
import { adviceOn, describePattern } from "../../../../schema/wording/patterns.ts";
import { language } from "../../lib/language.ts";
import type { RunFilter } from "../links.tsx";

/** The filter of the runs list that finds a trait, where there is one. Its search finds a word also outside the task. */
const FILTER_OF: Partial<Record<TraitKind, string>> = {
  failed: "failed_tool",
  used: "tool",
  version: "prompt_version",
  model: "model",
};

export function runsOfPattern(agent: string, { trait, reward }: PatternFacts): RunFilter | undefined {
  const filter = FILTER_OF[trait.kind];
  return filter ? { agent, reward, [filter]: trait.name } : undefined;
}

interface SuggestionsProps {
  patterns: PatternFacts[];
  examples?(pattern: PatternFacts): ComponentChildren;
}

export function Suggestions({ patterns, examples }: SuggestionsProps): JSX.Element {
  return (
    <ol class="list">
      {patterns.map((pattern) => (
        <li key={pattern} class="stack">
          <strong>{adviceOn(pattern, language())}</strong>
          <p class="muted small">{describePattern(pattern, language())}</p>
          {examples?.(pattern)}
        </li>
      ))}
    </ol>
  );
}
