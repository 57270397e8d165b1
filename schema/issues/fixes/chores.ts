// The lines for common steps that a person keeps asking for. The person's own words only choose among them.
import type { IssueFacts } from "../../wire/issues.ts";
import { agreedOn } from "../agreement.ts";
import { advisable } from "../checked.ts";
import type { SampledRun } from "../evidence.ts";
import { checkOf } from "../find/actions.ts";

const BEFORE_DONE = "Before you say that you are done,";

const CHORES: readonly [asked: RegExp, line: string][] = [
  [/\b(?:update|add to) \W*(?:the )?changelog/i, `${BEFORE_DONE} add the change to the changelog.`],
  [/\b(?:add|create|write) .*\bchangeset/i, `${BEFORE_DONE} add a changeset for any change that users will see.`],
  [/\bupdate \W*(?:the )?(?:docs|documentation|readme)/i, `${BEFORE_DONE} update the docs that your change outdates.`],
  [
    /\b(?:review|check|verify) .*\b(?:breaking|regressions?)\b/i,
    `${BEFORE_DONE} review your changes for regressions, breaking changes and places that you missed.`,
  ],
];
const CHECK_ASKED = /\brun `([^`]+)`/i;

function lineFor(quote: string): string | undefined {
  const command = CHECK_ASKED.exec(quote)?.[1] ?? "";
  const check = checkOf(command) !== command || /verify|check/.test(command) ? advisable(command) : undefined;
  return check ? `${BEFORE_DONE} run ${check}.` : CHORES.find(([asked]) => asked.test(quote))?.[1];
}

export function doUnasked(_: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  return agreedOn(sample, 0.5, ({ quote = "" }) => lineFor(quote)) ?? undefined;
}
