/** For text that is kept, since in V8 a slice keeps the whole of its source alive. */
export function ownCopy(text: string): string {
  return ` ${text}`.slice(1);
}
