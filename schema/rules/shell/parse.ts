// A command line as the programs that it runs.

import { type Command, forEachChild, parse, type SyntaxNode, type Word } from "unbash";

export interface ShellWord {
  /** Without quotes, and with the line's own variables filled in. */
  value: string;
  /** Written with no quote, variable or substitution. */
  bare: boolean;
}

export interface ShellCommand {
  /** Without its folder, and without wrappers such as `sudo` or `timeout`. */
  program: string;
  /** The program as it is written. */
  path: string;
  args: ShellWord[];
  /** It reads the output of the command before it. */
  piped: boolean;
  /** Its output goes to a file. */
  writes: boolean;
  /** A pipe, an `||` or a later statement keeps its exit code from being the line's. */
  masked: boolean;
}

/** Programs that run the rest of their line, each with its flags that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    builtin: "",
    caffeinate: "-t -w",
    command: "",
    "cross-env": "",
    env: "-u -C --unset --chdir",
    exec: "-a",
    gtimeout: "-k -s",
    nice: "-n",
    nohup: "",
    stdbuf: "-i -o -e",
    sudo: "-u -g -p -C -h --user",
    time: "-f -o",
    timeout: "-k -s --signal --kill-after",
    xargs: "-I -n -P -L -d -a",
    "xvfb-run": "-s -n",
  }).map(([name, flags]) => [name, flags.split(" ")]),
);
/** These set up an environment, and run what follows `--`. */
const ENVIRONMENTS = new Set(["aws-vault", "dotenv", "dotenvx", "doppler", "infisical", "mise", "op"]);
const SHELLS = new Set(["bash", "dash", "sh", "zsh"]);
const PROGRAM = /^(?:\[|[\w.][\w.+-]{0,59})$/;
const MAX_SHELLS_DEEP = 3;
/** Past this a line is mostly a here-document, and its start still names the program. */
const MAX_LENGTH = 100_000;

/** In the order in which they are written. What a line only substitutes into arguments is left out. */
export function parseShell(line: string): ShellCommand[] {
  const reader = new LineReader();
  reader.visit(parse(line.slice(0, MAX_LENGTH)), { piped: false, masked: false, depth: 0 });
  return reader.commands;
}

interface Position extends Pick<ShellCommand, "piped" | "masked"> {
  depth: number;
}

class LineReader {
  readonly commands: ShellCommand[] = [];
  private readonly variables = new Map<string, string>();

  visit(node: SyntaxNode, at: Position): void {
    if (node.type === "Command") this.readCommand(node, at);
    else if (node.type === "TestCommand") this.add("test", "test", [], at);
    else if (
      node.type === "Pipeline" ||
      node.type === "AndOr" ||
      node.type === "Script" ||
      node.type === "CompoundList"
    ) {
      const last = node.commands.length - 1;
      const lastOr = node.type === "AndOr" ? node.operators.lastIndexOf("||") + 1 : last;
      for (const [index, child] of node.commands.entries()) {
        const piped = at.piped || (node.type === "Pipeline" && index > 0);
        this.visit(child, { piped, masked: at.masked || index < lastOr, depth: at.depth });
      }
    } else if (node.type !== "Word" && node.type !== "Function" && node.type !== "HereDoc") {
      forEachChild(node, (child) => this.visit(child, at));
    }
  }

  private readCommand({ name, prefix, args, redirects }: Command, at: Position): void {
    for (const part of [...prefix, ...args]) {
      if (part.type !== "Assignment" || part.value.type !== "Word") continue;
      this.variables.set(part.name, this.expand(part.value).value);
      // In `OUT=$(make test)` the substitution is the work.
      if (!name && part.text.includes("$(")) forEachChild(part.value, (child) => this.visit(child, at));
    }
    if (!name) return;
    const first = this.expand(name);
    // An unquoted variable may hold a program with its arguments.
    const head = name.text.startsWith("$") ? first.value.split(" ").map((value) => ({ value, bare: true })) : [first];
    const words = [...head, ...args.filter((arg) => arg.type === "Word").map((arg) => this.expand(arg))];
    const writes = redirects.some(
      (redirect) => redirect.type === "Redirect" && /^&?>[>|]?$/.test(redirect.operator) && !redirect.descriptor,
    );
    this.readWords(words, at, writes);
  }

  private readWords([first, ...args]: ShellWord[], at: Position, writes: boolean): void {
    const program = first?.value.replace(/^.*[\\/]|\.(?:exe|cmd)$/g, "") ?? "";
    const inner = wrapped(program, args);
    const script = SHELLS.has(program) ? args.findIndex(({ value }) => /^-[a-z]*c$/.test(value)) + 1 : 0;
    if (at.depth < MAX_SHELLS_DEEP && inner?.length) this.readWords(inner, { ...at, depth: at.depth + 1 }, writes);
    else if (at.depth < MAX_SHELLS_DEEP && script > 0) {
      this.visit(parse(args[script]?.value ?? ""), { ...at, depth: at.depth + 1 });
    } else if (PROGRAM.test(program))
      this.add(program === "[" ? "test" : program, first?.value ?? "", args, at, writes);
  }

  private add(program: string, path: string, args: ShellWord[], { piped, masked }: Position, writes = false): void {
    this.commands.push({ program, path, args, piped, masked, writes });
  }

  private expand({ text, value }: Word): ShellWord {
    if (!/["'$`]/.test(text)) return { value: /^\w:\\|^\.\\/.test(text) ? text : value, bare: true };
    if (text.startsWith("'") || this.variables.size === 0) return { value, bare: false };
    const fill = (whole: string, name: string): string => this.variables.get(name)?.slice(0, 1_000) ?? whole;
    return { value: value.replace(/\$\{?(\w+)\}?/g, fill), bare: false };
  }
}

/** The command that a wrapper runs. */
function wrapped(program: string, args: ShellWord[]): ShellWord[] | undefined {
  if (ENVIRONMENTS.has(program)) {
    const dashes = args.findIndex(({ value }) => value === "--");
    const runsTask = program === "mise" && !/^(?:exec|x)$/.test(args[0]?.value ?? "");
    return dashes < 0 || runsTask ? undefined : args.slice(dashes + 1);
  }
  const valueFlags = WRAPPERS.get(program);
  if (!valueFlags || (program === "command" && /^-[vV]$/.test(args[0]?.value ?? ""))) return undefined;
  let index = 0;
  while (/^(?:-|\w+=|[\d.]+[smhd]?$)/.test(args[index]?.value ?? "")) {
    index += valueFlags.includes(args[index]?.value ?? "") ? 2 : 1;
  }
  return args.slice(index);
}
