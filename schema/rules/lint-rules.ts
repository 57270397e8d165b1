// Which rules a linter or a compiler says are broken.
import { OutputLines, withoutExitCode } from "./error-line.ts";

const RULE_NAMES: readonly RegExp[] = [
  /\berror (TS\d{4,5})\b/,
  /\b(lint\/\w+\/\w+|clippy::\w+|MD\d{3})\b/,
  /\berror\[(E\d{4})\]/,
  /(?:^|:\d+:? )([A-Z]{1,4}\d{3,4}):? /,
  // ESLint
  /\d+:\d+\s+(?:error|warning)\s.*\s(@?[a-z][\w-]*(?:\/[\w-]+)+|[a-z]+(?:-[a-z]+)+|eqeqeq|curly|semi|quotes|indent)$/,
  // golangci-lint and Pylint, then mypy
  /:\d+(?::\d+)?: .* \(([a-z][a-z0-9-]+)\)$/,
  /:\d+: error: .* \[([a-z-]+)\]$/,
  // The summary of golangci-lint, which is all that `| tail` leaves
  /^(?:\d+ issues?: )?\* ([a-z][a-z0-9]+): \d+$/,
];

export function brokenRule(error: string): string | undefined {
  const finding = withoutExitCode(error);
  return RULE_NAMES.map((pattern) => pattern.exec(finding)?.[1]).find(Boolean);
}

const MOST_RULES = 5;

/** A call's error holds only the first finding, and a linter sorts those by rule or by file. */
export function rulesBrokenIn(output: string): string[] {
  return [...new Set(new OutputLines(output).findings().flatMap((finding) => brokenRule(finding) ?? []))].slice(
    0,
    MOST_RULES,
  );
}
