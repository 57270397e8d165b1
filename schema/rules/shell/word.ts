export interface ShellWord {
  /** Without quotes, and with the line's own variables filled in. */
  value: string;
  /** Written with no quote, variable or substitution. */
  bare: boolean;
}
