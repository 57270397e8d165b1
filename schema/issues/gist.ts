// What the rules for issues keep of a call's arguments and result. It is content, like them.
import { isObject } from "../plain/json-object.ts";
import { quickHash } from "../plain/quick-hash.ts";
import { shellSteps } from "../rules/shell/action.ts";
import type { CallEvent } from "../wire/events.ts";
import { isLook } from "./looks.ts";

export interface Gist {
  /** Equal for equal arguments. */
  digest?: number;
  /** The characters of its arguments. */
  size?: number;
  /** The file that it names, from the project's root. */
  file?: string;
  /** Its action with its flags, and those of their values that are plain words. */
  form?: string;
  /** The reason that the person, or a hook, gave for refusing it. */
  said?: string;
  /** A hook or a permission rule refused it, and no person. */
  byRule?: true;
  /** It went wrong in a folder where an earlier command had left the shell. */
  strayed?: true;
  /** The lint rules that it found broken, with a space between them. */
  rules?: string;
  /** It asked to run outside the sandbox. */
  unsandboxed?: true;
  /** It failed, and its arguments hold lines that are indented with tabs. */
  tabs?: true;
  /** The person loaded this skill by name. */
  typed?: true;
}

/** Redacts a text, and then cuts it to this many bytes. */
export type Keep = (text: string, bytes: number) => string | null;

const KEPT_BYTES = 240;
const IN_PROJECT = /^(?!\.\.)[\w.-]+(?:\/[\w.-]+)+$/;
export const MOST_FLAGS = 4;
const FLAG = /^--?[a-z][\w-]{0,30}(?==|$)|^--$/i;
const PLAIN_VALUE = /^[a-z][a-z,_-]{0,60}$/i;
/** Long arguments that differ do so near an end, or in length. */
const DIGESTED_ENDS = 200;

/** Only the calls of one run are compared, so a few digits are plenty. */
function digestOf(text: string): number {
  const ends = text.length > 2 * DIGESTED_ENDS ? text.slice(0, DIGESTED_ENDS) + text.slice(-DIGESTED_ENDS) : text;
  return quickHash(`${text.length} ${ends}`) % 1e9;
}

function formOf(action: string, input: unknown, stepsOf: typeof shellSteps): string | undefined {
  const line = isObject(input) ? (input.command ?? input.cmd) : input;
  if (typeof line !== "string" || isLook({ action })) return undefined;
  const [program = "", ...subcommands] = action.split(" ");
  if (!line.includes(" -") && !line.includes(`/${program}`)) return undefined;
  const { path = "", args = [] } = stepsOf(line).find((step) => step.action === action) ?? {};
  const flags = args.flatMap(({ value }, index) => {
    const flag = FLAG.exec(value)?.[0];
    if (!flag || (flag === "--" && program !== "pnpm")) return [];
    const next = args[index + 1];
    const hasValue = flag === value && /^--./.test(flag) && next?.bare && PLAIN_VALUE.test(next.value);
    return hasValue ? `${flag} ${next.value}` : flag;
  });
  // A project's own script does not run without its folder.
  const typed = IN_PROJECT.test(path) ? path : program;
  const form = [typed, ...subcommands, ...flags.slice(0, MOST_FLAGS)].join(" ");
  return form === action ? undefined : form;
}

/** As Codex and Claude Code ask for it. */
function leavesSandbox(input: unknown): boolean {
  if (!isObject(input)) return false;
  return (
    input.sandbox_permissions === "require_escalated" ||
    input.with_escalated_permissions === true ||
    input.dangerouslyDisableSandbox === true
  );
}

/** `stepsOf` may know the command line already. */
export function gistOf(
  { input, output, outcome, action, metadata }: CallEvent,
  keep: Keep,
  stepsOf = shellSteps,
): Gist {
  const kept = (text: unknown): string | undefined =>
    (typeof text === "string" ? keep(text, KEPT_BYTES) : null) ?? undefined;
  const text = input === undefined || input === null || typeof input === "string" ? input : JSON.stringify(input);
  return {
    digest: typeof text === "string" ? digestOf(text) : undefined,
    size: text?.length,
    file: kept(metadata?.file),
    form: action ? kept(formOf(action, input, stepsOf)) : undefined,
    said: outcome === "refused" ? kept(output) : undefined,
    byRule: metadata?.by_rule === true || undefined,
    strayed: metadata?.strayed === true || undefined,
    rules: Array.isArray(metadata?.rules) ? kept(metadata.rules.join(" ")) : undefined,
    unsandboxed: leavesSandbox(input) || undefined,
    tabs: (outcome === "failed" && text?.includes("\\n\\t")) || undefined,
    typed: metadata?.typed === true || undefined,
  };
}
