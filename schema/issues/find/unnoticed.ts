// Commands that go through, and do not do what was meant.
import { type Work, wentThrough } from "../work.ts";
import { checkOf } from "./actions.ts";
import type { Trouble } from "./trouble.ts";

/** npm needs the `--`. pnpm hands it on to the script, and a test runner takes what follows for names of files. */
const LOST_OPTION = /^pnpm (?!exec|dlx).* -- (--?\w[\w-]*)/;

export function findUnnoticed({ calls }: Work): Trouble[] {
  return calls.flatMap((call): Trouble[] => {
    const name = call.form && wentThrough(call) ? LOST_OPTION.exec(call.form)?.[1] : undefined;
    if (!name || !call.action || checkOf(call.action) !== "test") return [];
    return [{ cause: "lost_options", clue: { subject: call.name, action: call.action, name } }];
  });
}
