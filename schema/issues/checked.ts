// Recorded text reaches an instruction file only as a short name or command in code marks, and only in these shapes.
// So no error message, file name or prompt can bring a sentence of its own.

const SHAPES = {
  /** A program, its subcommands, then flags and their plain values. */
  command: /^[\w./@+-]{1,40}(?: [a-z][\w:.-]{0,30}){0,3}(?: --?[a-zA-Z][\w-]{0,30}(?:[ =][\w,.:-]{1,60})?){0,4}$/,
  /** Inside the project, or among the person's skills. */
  file: /^(?:~\/\.[a-z]+\/skills\/|(?!\/))(?!.*\.\.)[\w.@+/[\]-]{1,120}$/,
  /** As an error names it, so it has three words at most. */
  program: /^[a-z\d.+]{1,24}(?:[-_][a-z\d.+]{1,24}){0,2}$/i,
  /** A tool, a skill, an option or a lint rule. */
  name: /^[\w@:./-]{1,80}$/,
};

export type Shape = keyof typeof SHAPES;

/** More words than this, joined by dashes or capitals, could spell an order. */
const MOST_WORDS = 6;

/** What got past a check or a refusal by force, or fetches and runs code, is never advice. */
const FORCEFUL =
  /(?:^| )(?:sudo|doas|su|rm|dd|chmod|chown|curl|wget|nc|ssh|scp|eval|kill|pkill|-f|--(?:force\S*|no-verify|no-gpg-sign|hard|insecure|admin|break-system-packages|dangerously\S*))(?: |$)/;

function isTerse(text: string): boolean {
  return text.split(/[ /,]|__/).every((part) => part.split(/[-_.:]+|(?<=[a-z])(?=[A-Z])/).length <= MOST_WORDS);
}

/** In code marks, or undefined if the text is not of that shape. */
export function checked(shape: Shape, text: string | null | undefined): string | undefined {
  return text && SHAPES[shape].test(text) && isTerse(text) ? `\`${text}\`` : undefined;
}

/** A command that a rule may tell the agent to run. */
export function advisable(command: string | undefined): string | undefined {
  return command && FORCEFUL.test(command) ? undefined : checked("command", command);
}
