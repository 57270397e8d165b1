// What to do so as not to break the rules of common linters. A rule's name alone tells an agent little.

const HABITS: Record<string, string> = {
  // golangci-lint
  errcheck: "check every error and type assertion, and assign none to `_`",
  wrapcheck: "wrap errors from other packages",
  goconst: "make a constant of a repeated string",
  nilerr: "do not return nil after an error",
  noctx: "pass a context to requests and commands",
  exhaustive: "cover every case of a switch",
  dupl: "share code in place of copying it",
  ireturn: "return concrete types",
  unparam: "drop parameters that never vary",
  unused: "delete code that nothing calls",
  thelper: "call `t.Helper()` in test helpers",
  nolintlint: "explain each `nolint`, and remove needless ones",
  // markdownlint
  MD001: "do not skip heading levels",
  MD013: "keep lines within the limit",
  MD022: "put blank lines around headings",
  MD031: "put blank lines around code blocks",
  MD032: "put blank lines around lists",
  MD034: "write each URL as a link",
  MD036: "use headings, not bold lines",
  MD040: "give each code block a language",
  // Ruff, Flake8 and mypy
  E501: "keep lines within the limit",
  E402: "put imports at the top",
  F401: "remove unused imports",
  F841: "remove unused variables",
  I001: "sort imports",
  C901: "keep functions simple",
  B904: "raise with `from` inside `except`",
  "no-untyped-def": "annotate every function",
  // ESLint and Biome, without their plugins' and groups' names
  "no-unused-vars": "remove unused variables",
  noUnusedVariables: "remove unused variables",
  noUnusedImports: "remove unused imports",
  "no-explicit-any": "do not use `any`",
  noExplicitAny: "do not use `any`",
  "prefer-const": "use `const` where you can",
  useConst: "use `const` where you can",
  useImportType: "import types with `import type`",
  useTemplate: "join strings with template literals",
  noNonNullAssertion: "do not assert with `!`",
  "exhaustive-deps": "list every dependency of a hook",
  useExhaustiveDependencies: "list every dependency of a hook",
  "no-negated-condition": "put the positive branch first",
};

export function habitFor(rule: string): string | undefined {
  const name = rule.slice(rule.lastIndexOf("/") + 1);
  return Object.hasOwn(HABITS, name) ? HABITS[name] : undefined;
}
