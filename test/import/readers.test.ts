import { gzipSync } from "node:zlib";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { readTime } from "../../clients/cli/import/csv/dates.ts";
import { readNumber } from "../../clients/cli/import/csv/numbers.ts";
import { readTable } from "../../clients/cli/import/csv/table.ts";
import { readJsonRecords, splitLines } from "../../clients/cli/import/json-records.ts";
import type { FileRecord, ImportOptions } from "../../clients/cli/import/reader.ts";
import { recognise } from "../../clients/cli/import/recognise.ts";
import { abridgeLines } from "../../clients/sources/claude-code/abridge.ts";
import { withOffset } from "../../schema/plain/rfc-3339.ts";
import { type Files, useScratch } from "./scratch.ts";
import { jsonLines } from "./simulated-transcripts.ts";

const { fileOf } = useScratch();

/** Each record's value, or else its line and fault. */
async function collect(batches: AsyncIterable<FileRecord[]>): Promise<unknown[]> {
  const all: FileRecord[] = [];
  for await (const records of batches) all.push(...records);
  return all.map((record) => ("value" in record ? record.value : `${record.line ?? record.item}: ${record.fault}`));
}

async function read(name: string, content: Files[string], given: Partial<ImportOptions> = {}): Promise<unknown[]> {
  const [path, options] = [fileOf(name, content), { timezone: "UTC", ...given }];
  const source = await recognise({ path, named: true }, options);
  if (source.kind === "json") return collect(readJsonRecords(path, source.layout, options));
  return source.kind === "table" ? collect(readTable(path, source.table, options)) : [source];
}

describe("tables", () => {
  const clean =
    "skill,time,success,duration_ms\ncafé,2026-04-13 17:30:00,true,1840.5\nscraper,2026-04-03 09:05:00,false,\n";
  const german =
    "Skill;Timestamp;Success;Duration (ms)\r\ncafé;13.04.2026 17:30;WAHR;1.840,5\r\nscraper;03.04.2026 09:05;FALSCH;\r\n";

  test.each<[string, Files[string], Partial<ImportOptions>?]>([
    ["a clean file", clean],
    ["a German spreadsheet", `\uFEFFsep=;\r\n${german}`],
    ["an old code page", iconv.encode(german, "windows-1252"), { encoding: "windows-1252" }],
    ["Unicode text", iconv.encode(clean.replaceAll(",", "\t"), "utf-16le", { addBOM: true })],
    ["gzip", gzipSync(clean)],
    ["a title and empty rows", `Calls in April,,,\n\n${clean},,,\n`],
    ["a last row without its empty cells", clean.replace(/,\n$/, "\n")],
    ["American dates", 'skill,time,success,ms\ncafé,4/13/26 5:30 PM,Yes,"1,840.50"\nscraper,4/3/26 9:05 AM,No,n/a'],
    ["serial dates", "skill,time,success,ms\ncafé,46125.729166667,1,1840.5\nscraper,46115.378472222,0,"],
  ])("%s", async (_, content, options) => {
    expect(await read("calls.csv", content, options)).toEqual([
      { type: "call", skill: "café", time: "2026-04-13T17:30:00.000", success: true, duration_ms: 1840.5 },
      { type: "call", skill: "scraper", time: "2026-04-03T09:05:00.000", success: false },
    ]);
  });

  test("rewards take their name from a column or from the heading, and other columns are kept", async () => {
    expect([
      ...(await read("a.csv", "run_id,name,value,Team\nr1,accuracy,87.5%,red")),
      ...(await read("b.csv", "Run,Rating\nr2,4")),
    ]).toEqual([
      { type: "reward", run_id: "r1", name: "accuracy", value: 0.875, metadata: { Team: "red" } },
      { type: "reward", run_id: "r2", name: "rating", value: 4 },
    ]);
  });

  test.each<[Files[string], RegExp]>([
    ["skill,date\na,03/04/2026\n", /^2: date: .*--date-order/],
    ["skill;ms\na;1.234\n", /^2: ms: .*--decimal/],
    ["skill,date\na,2026-02-30\n", /^2: date: .*not a date/],
    ["skill,success\n\na,maybe\n", /^3: success: "maybe"/],
    ["skill,success\r\n\r\n  \r\n,\r\na,maybe\r\n", /^5: success/],
    ["skill,success\nExported on Monday\n", /^2: a note/],
    ["skill,success,ms\na,tr", /^2: the last row is cut off/],
    [iconv.encode("skill,ms\n技能,1\n", "gbk"), /^2: .*--encoding/],
  ])("what is unclear is refused with its line and cause: %#", async (content, cause) => {
    expect(await read("calls.csv", content)).toEqual([expect.stringMatching(cause)]);
  });

  test.each(["\n", "\r\n", "\r"])(
    "a cell of several lines does not shift the line of a later fault: %j",
    async (end) => {
      const text = 'Title\nskill,success,error\na,no,"one\ntwo\n"\nb,maybe,\n'.replaceAll("\n", end);
      expect(await read("calls.csv", text)).toMatchObject([{ skill: "a" }, expect.stringMatching(/^6: success/)]);
    },
  );

  test("a header in another encoding names the option that reads it", async () => {
    const file = iconv.encode("技能,成功\n翻译,是\n", "gbk");
    expect(await read("calls.csv", file)).toMatchObject([{ cause: expect.stringContaining("--encoding") }]);
    expect(await read("calls.csv", file, { encoding: "gbk" })).toMatchObject([{ skill: "翻译", success: true }]);
  });

  test("numbers read back as any region prints them", () => {
    const locale = fc.constantFrom("en-US", "en-IN", "de-DE", "de-CH", "fr-FR", "sv-SE", "zh-CN");
    const property = fc.property(fc.integer(), locale, (cents, region) => {
      const decimal = (1.5).toLocaleString(region).includes(",") ? "comma" : "point";
      expect(readNumber((cents / 100).toLocaleString(region), decimal)).toBe(cents / 100);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("times read back as any region prints them", () => {
    const seconds = fc.integer({ min: 1e9, max: 2e9 });
    const locale = fc.constantFrom("en-US", "en-GB", "de-DE", "fr-FR", "sv-SE", "zh-CN", "ja-JP", "pt-BR");
    const property = fc.property(seconds, locale, (second, region) => {
      const [date, timeZone] = [new Date(second * 1_000), "Asia/Kolkata"];
      const time = readTime(date.toLocaleString(region, { timeZone }), region === "en-US" ? "mdy" : "dmy");
      expect(withOffset(time, timeZone)).toBe(date.toISOString());
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("any text in any cell gives a row or a fault, and the other rows are read", async () => {
    const cell = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.stringMatching(/^[\d.,/:+ -]{1,20}$/),
      fc.constant("2026-04-03 10:00+99:99"),
    );
    const property = fc.asyncProperty(fc.array(cell, { minLength: 4, maxLength: 4 }), async (cells) => {
      const row = cells.map((text) => `"${text.replaceAll('"', '""')}"`).join(",");
      const records = await read("calls.csv", `skill,time,success,ms,step\n${row},1\nlast,,,,\n`);
      expect(records).toMatchObject([expect.anything(), { skill: "last" }]);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("JSON", () => {
  const calls = [
    { type: "call", skill: "a\u2028b", duration_ms: null },
    { type: "call", skill: "技能" },
  ];
  const pretty = JSON.stringify(calls, null, 2);

  test.each<[string, Files[string]]>([
    ["lines", jsonLines(calls)],
    ["lines from Windows", `\uFEFF${jsonLines(calls).replaceAll("\n", "\r\n")}`],
    ["lines from PowerShell", iconv.encode(jsonLines(calls), "utf-16le", { addBOM: true })],
    ["lines with Python's NaN", jsonLines(calls).replace("null", "NaN")],
    ["files joined without a line break", jsonLines(calls).replace("\n", "")],
    ["an array", pretty],
    ["an array edited by hand", `// April\n${pretty.replace(/\n]$/, ",\n]")}`],
    ["documents one after another", calls.map((call) => JSON.stringify(call, null, 2)).join("\n")],
  ])("%s", async (_, content) => expect(await read("calls.json", content)).toEqual(calls));

  test("a cut-off array gives its whole items", async () => {
    expect(await read("calls.json", pretty.slice(0, -9))).toEqual([calls[0], expect.stringMatching(/^2: .*cut off/)]);
  });

  test("lines read the same wherever the chunks end", async () => {
    const records = fc.array(fc.record({ text: fc.string({ unit: "binary" }) }));
    const property = fc.asyncProperty(
      records,
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom("\n", "\r\n"),
      async (all, size, ending) => {
        const bytes = Buffer.from(jsonLines(all).replaceAll("\n", ending));
        const chunks = Array.from({ length: bytes.length / size + 1 }, (_, n) =>
          bytes.subarray(n * size, (n + 1) * size),
        );
        expect(await collect(splitLines(chunks))).toEqual(all);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe("Claude Code's lines, abridged", () => {
  const marks = ['"}]},"uuid":', '"toolUseResult":{"stdout":', '"numLines":', '"userModified":', "\\", "→", "\n"];
  const bulk = fc.array(fc.constantFrom(...marks)).map((parts) => `     1→${parts.join("")}`.padEnd(2_000, "é"));
  const result = (content, rest = {}) => ({ tool_use_id: "toolu_1", type: "tool_result", content, ...rest });
  const lineOf = (content, toolUseResult) => ({
    type: "user",
    message: { role: "user", content },
    uuid: "u1",
    toolUseResult,
    permissionDecision: { source: "user" },
  });
  const file = (content) => ({ type: "text", file: { filePath: "a.ts", content, numLines: 1 } });
  const shell = { interrupted: false, returnCodeInterpretation: "No matches found" };
  const progress = (message, normalizedMessages) => ({
    type: "progress",
    data: { message, normalizedMessages, type: "agent_progress" },
  });
  const readJson = async (json, keepsOutputs = false) =>
    (await collect(splitLines([Buffer.from(json)], abridgeLines(keepsOutputs))))[0];
  const readLine = (line, keepsOutputs = false) => readJson(JSON.stringify(line), keepsOutputs);

  test("lose their bulk and nothing else, whatever it holds", async () => {
    const property = fc.asyncProperty(bulk, async (text) => {
      const [read, short] = [lineOf([result(text)], file(text)), {}];
      expect(await readLine(read)).toEqual(lineOf([result("")], short));
      expect(await readLine(read, true)).toEqual(lineOf([result(text)], short));
      const nested = (content) => lineOf([result(content)], undefined);
      expect(await readLine(progress(nested(text), [read]))).toEqual(progress(nested(""), []));
      const printed = [result(text, { is_error: false })];
      expect(await readLine(lineOf(printed, { stdout: text, ...shell }))).toEqual(lineOf(printed, shell));
      const edit = lineOf([result("Done")], { filePath: "a.ts", originalFile: text, userModified: false });
      expect(await readLine(edit)).toEqual(lineOf([result("Done")], { userModified: false }));
      const snapshot = (trackedFileBackups) => ({
        type: "file-history-snapshot",
        snapshot: { trackedFileBackups, timestamp: "2026-05-01" },
      });
      expect(await readLine(snapshot({ [text]: { version: 1 } }))).toEqual(snapshot({}));
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test("keep all that is read of them, whatever the order of keys and the spacing", async () => {
    const shuffled = (value) => {
      if (Array.isArray(value)) return fc.tuple(...value.map(shuffled));
      if (typeof value !== "object" || value === null) return fc.constant(value);
      const names = Object.keys(value);
      const order = fc.oneof(fc.constant(names), fc.shuffledSubarray(names, { minLength: names.length }));
      const fields = fc.record(Object.fromEntries(names.map((name) => [name, shuffled(value[name])])));
      return fc.tuple(order, fields).map(([keys, made]) => Object.fromEntries(keys.map((key) => [key, made[key]])));
    };
    const resultLines = (text) => [
      lineOf([result(text, { is_error: true })], { ...file(text), success: false }),
      lineOf([result(text), result("Another")], "Two results"),
      lineOf([result("Done")], { stdout: text, stderr: ":", ...shell, durationMs: 5 }),
      lineOf([result("Done")], { content: [{ type: "text", text }], usage: { type: 1 }, totalDurationMs: 5 }),
    ];
    const lines = bulk.chain((text) =>
      fc
        .constantFrom(...resultLines(text), progress(lineOf([result("Done")], {}), [lineOf([], file(text))]))
        .chain(shuffled),
    );
    const whatIsRead = ({ toolUseResult, data, ...line }) => {
      const { success, durationMs, totalDurationMs, returnCodeInterpretation } = toolUseResult ?? {};
      return [line, data?.message, success, durationMs, totalDurationMs, returnCodeInterpretation];
    };
    const property = fc.asyncProperty(lines, fc.constantFrom(0, 0, 0, 1), async (line, spaces) => {
      const json = JSON.stringify(line, null, spaces).replaceAll("\n", "");
      expect(whatIsRead(await readJson(json))).toEqual(whatIsRead(line));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
