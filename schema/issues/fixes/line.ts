// The parts that a fix's line is put together from.
import type { IssueFacts } from "../../wire/issues.ts";
import { checked, type Shape } from "../checked.ts";

export const MOST_NAMED = 3;
const LISTS = { and: new Intl.ListFormat("en-GB"), or: new Intl.ListFormat("en-GB", { type: "disjunction" }) };

/** Undefined if any part is, so that a line is whole or absent. */
export function line(texts: TemplateStringsArray, ...parts: (string | undefined)[]): string | undefined {
  return parts.includes(undefined) ? undefined : String.raw({ raw: texts }, ...parts);
}

/** The first few that have the shape. */
export function listOf(
  named: readonly { name: string }[],
  shape: Shape,
  joint: keyof typeof LISTS = "and",
): string | undefined {
  const names = named.flatMap(({ name }) => checked(shape, name) ?? []).slice(0, MOST_NAMED);
  return names.length === 0 ? undefined : LISTS[joint].format(names);
}

export function tool({ subject }: IssueFacts): string | undefined {
  return checked("name", subject);
}

export function command({ action }: IssueFacts): string | undefined {
  return checked("command", action);
}
