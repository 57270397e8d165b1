// Nine in ten command lines only join plain words with `|`, `&&`, `||` and `;`. Splitting those takes a fifth of the
// time that the parser does.

import type { ShellWord } from "./word.ts";

export interface PlainCommand {
  words: ShellWord[];
  piped: boolean;
  masked: boolean;
  writes: boolean;
}

const OPERATOR = String.raw`&&|\|\|?|[;\n]|$`;
const WORD = String.raw`(?:[\w./:,=+*?@%^~-]|'[^']*'|"(?:[^"\\$\x60]|\\[^\n]|\$[\w?])*")+`;
/** As agents pass the message of a commit. */
const HERE_TEXT = String.raw`"\$\(cat <<'EOF'\n(?:(?!EOF)[^\n]*\n)*EOF\n\)"`;
const OF_DESCRIPTOR = String.raw`\d>(?:&\d|/dev/null)`;
/** Its groups are an operator, a redirection of the output to a file, and a word. */
const TOKEN = new RegExp(
  ` *(?:(${OPERATOR})|(?:${OF_DESCRIPTOR}|(>>? ?${WORD})|(${WORD}|${HERE_TEXT}))(?= |${OPERATOR}))`,
  "y",
);
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;
/** Neither a keyword, nor an assignment, nor a builtin whose arguments are assignments. */
const ORDINARY_PROGRAM =
  /^(?!(?:alias|case|coproc|declare|do|done|el(?:if|se)|esac|export|fi|for|function|if|in|local|readonly|select|then|time|typeset|until|while)$)[\w./~-]+$/;

function wordOf(text: string): ShellWord {
  if (!text.includes('"') && !text.includes("'")) return { value: text, bare: true };
  if (text.startsWith('"$(')) return { value: text.slice(1, -1), bare: false };
  const unquote = (_: string, single?: string, double = ""): string => single ?? double.replace(/\\(["$\\`])/g, "$1");
  return { value: text.replace(QUOTED, unquote), bare: false };
}

/** Undefined for a line with any other syntax. */
export function splitPlainLine(line: string): PlainCommand[] | undefined {
  const commands: PlainCommand[] = [];
  let command: PlainCommand = { words: [], piped: false, masked: false, writes: false };
  let maskedUpTo = 0;
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(line); token; token = TOKEN.exec(line)) {
    const operator = token[1];
    const word = token[3];
    if (command.words.length === 0 && !ORDINARY_PROGRAM.test(word ?? "")) break;
    if (word !== undefined) command.words.push(wordOf(word));
    else if (token[2] !== undefined) command.writes = true;
    else if (operator !== undefined) {
      commands.push(command);
      if (operator === "") {
        for (const earlier of commands.slice(0, maskedUpTo)) earlier.masked = true;
        return commands;
      }
      if (operator === "|") command.masked = true;
      else if (operator !== "&&") maskedUpTo = commands.length;
      command = { words: [], piped: operator === "|", masked: false, writes: false };
    }
  }
  return undefined;
}
