// Over half of a transcript's bytes are files that were read or edited, and copies of outputs and of earlier messages.
// Every quote inside a JSON text is escaped, so the marks below can only match the line's own structure. Where a line is
// laid out otherwise than expected, a cut takes a bracket without its partner, and the whole line is parsed.
import type { Abridge } from "../../cli/import/reader.ts";

/** A stretch of a line that its reader never looks at. */
interface Bulk {
  after: Buffer;
  /** Negative if the line is laid out in another way. */
  end(line: Buffer, from: number): number;
}

const [QUOTE, BACKSLASH] = Buffer.from('"\\');
const KEY_END = Buffer.from('":');

/** Where the next key begins, at any depth, that is none of `passed`. */
function nextKey(line: Buffer, from: number, passed?: ReadonlySet<string>): number {
  for (let end = line.indexOf(KEY_END, from); end >= 0; end = line.indexOf(KEY_END, end + 1)) {
    if (line[end - 1] === BACKSLASH) continue;
    let start = end - 1;
    while (start > from && line[start] !== QUOTE) start--;
    if (!passed?.has(line.toString("latin1", start + 1, end))) return start;
  }
  return -1;
}

function isAt(line: Buffer, place: number, text: string): boolean {
  return place >= 0 && line.toString("latin1", place, place + text.length) === text;
}

const NUMBERED = /^ *\d+(?:→|\\t)/;
const IS_ERROR = Buffer.from('"is_error"');
const MESSAGE_END = '"}]},';
/** Numbered lines, in a result that has no `is_error` as a shell's has. */
const FILE_THAT_WAS_READ: Bulk = {
  after: Buffer.from('","type":"tool_result","content":"'),
  end(line, from) {
    if (!NUMBERED.test(line.toString("utf8", from, from + 30)) || line.lastIndexOf(IS_ERROR, from) >= 0) return -1;
    const end = nextKey(line, from) - MESSAGE_END.length;
    return isAt(line, end, MESSAGE_END) ? end : -1;
  },
};

const UNREAD_DETAILS = new Set(
  `agentId agentType content file filenames filePath lines mode newLines newStart newString numFiles numLines oldLines
  oldStart oldString originalFile prompt startLine status stderr stdout structuredPatch text totalLines type`.split(
    /\s+/,
  ),
);
const DETAILS: Bulk = {
  after: Buffer.from('"toolUseResult":{'),
  end(line, from) {
    const key = nextKey(line, from, UNREAD_DETAILS);
    // All of the details may be unread, up to the end of the line.
    if (key < 0) return isAt(line, line.length - 2, "}}") ? line.length - 2 : -1;
    return isAt(line, key - 2, "},") ? key - 2 : key;
  },
};

function between(after: string, before: string): Bulk {
  const mark = Buffer.from(before);
  return { after: Buffer.from(after), end: (line, from) => line.indexOf(mark, from) };
}

const EARLIER_MESSAGES = between('"normalizedMessages":[', '],"type":"agent_progress"');
const BACKUPS = between('"trackedFileBackups":{', '},"timestamp":');

/** Searching a shorter line takes as long as parsing it. */
const LEAST_BYTES = 2_000;
const HEAD_BYTES = 1_000;

function without(line: Buffer, bulks: Bulk[]): string | undefined {
  let text = "";
  let done = 0;
  for (const { after, end } of bulks) {
    const found = line.indexOf(after, done);
    const to = found < 0 ? -1 : end(line, found + after.length);
    if (to < 0) continue;
    text += line.toString("utf8", done, found + after.length);
    done = to;
  }
  return done === 0 ? undefined : text + line.toString("utf8", done);
}

/** A line that is laid out in any other way is left whole. */
export function abridgeLines(keepsOutputs: boolean): Abridge {
  const ofMessage = keepsOutputs ? [] : [FILE_THAT_WAS_READ];
  const [ofResult, ofProgress] = [
    [...ofMessage, DETAILS],
    [...ofMessage, EARLIER_MESSAGES],
  ];
  return (line) => {
    if (line.length < LEAST_BYTES) return undefined;
    const head = line.toString("latin1", 0, HEAD_BYTES);
    if (head.includes('"type":"progress"')) return without(line, ofProgress);
    if (head.startsWith('{"type":"file-history-snapshot"')) return without(line, [BACKUPS]);
    return head.includes('"type":"tool_result"') ? without(line, ofResult) : undefined;
  };
}
