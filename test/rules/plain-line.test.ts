import fc from "fast-check";
import { expect, test } from "vitest";
import { parseShell } from "../../schema/rules/shell/parse.ts";
import { splitPlainLine } from "../../schema/rules/shell/plain-line.ts";

const programs = ["git", "./a.sh", "sudo", "bash -c", "timeout 5", "time", "export", "if", "A=1", "[", "!", "'ls'"];
const words = ["log", "-n", "2", "a=b", "*.ts", "~/a", "@a/b", "'a | b'", '"a; \\"b\\" \\n"', '"$A $?"', "''", '"é\n"'];
words.push(...["Don't (yet)", '"a" $(b) \\', "EOF", "EOF)"].map((text) => `"$(cat <<'EOF'\n${text}\nEOF\n)"`));
const redirections = ["2>&1", "2>/dev/null", "1>/dev/null", "> out", ">>'a b'", ">2"];
const others = [
  ">&2",
  "&>a",
  "<a",
  "12>a",
  "$A",
  '"$(ls)"',
  "`ls`",
  "\\",
  "'",
  '"',
  "&",
  "(",
  "{a,b}",
  "\t",
  "\r",
  "|&",
];
const part = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom(...words, ...redirections).map((word) => ` ${word}`) },
  { weight: 2, arbitrary: fc.constantFrom(...words, ...redirections) },
  fc.constantFrom(...others, ...others.map((other) => ` ${other}`)),
);
const program = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...programs.slice(0, 5)) },
  fc.constantFrom(...programs),
);
const command = fc.tuple(program, fc.array(part, { maxLength: 4 })).map(([name, parts]) => name + parts.join(""));
const operator = fc.constantFrom(" | ", "|", " && ", "&&", " || ", "; ", "\n");
const line = fc
  .tuple(command, fc.array(fc.tuple(operator, command), { maxLength: 3 }))
  .map((parts) => parts.flat(2).join(""));

test("a plain line gives the commands that the parser finds", () => {
  const plain = fc.sample(line, { seed: 1, numRuns: 5_000 }).filter(splitPlainLine);
  expect(plain.length).toBeGreaterThan(1_000);
  for (const text of plain) {
    // A comment changes nothing, but leaves the line to the parser.
    expect(splitPlainLine(`${text} #`)).toBeUndefined();
    expect(parseShell(text), text).toEqual(parseShell(`${text} #`));
  }
});
