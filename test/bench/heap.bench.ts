// An isolate has 128 MB, and Miniflare does not enforce it.
import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { markdownTable } from "markdown-table";
import { DAY_MS } from "../../schema/plain/days.ts";
import { jsonTraces, protobufTraces, type TestSpan } from "../otlp/requests.ts";
import { peakLiveBytes, startInspectedServer } from "./inspected-server.ts";
import { sendAll } from "./load.ts";

const MB = 2 ** 20;
const MOST_BYTES = 100 * MB;

/** No two are alike, and the ’ makes V8 hold each character in two bytes. */
const textOf = (bytes: number): string =>
  `’${randomBytes(bytes * 0.4)
    .toString("hex")
    .replace(/..../g, "$& ")}`;

function spans(count: number, bytes: number): TestSpan[] {
  return Array.from({ length: count }, () => ({
    trace: randomBytes(16).toString("hex"),
    id: randomBytes(8).toString("hex"),
    start: Date.now(),
    ms: 5,
    attributes: {
      "openinference.span.kind": "AGENT",
      "input.value": textOf(bytes / 2),
      "output.value": textOf(bytes / 2),
    },
  }));
}

const json = (value: unknown): Uint8Array => Buffer.from(typeof value === "string" ? value : JSON.stringify(value));
const runOf = (more: object): object => ({ type: "run", agent: "a", id: crypto.randomUUID(), ...more });
const runs = (): Uint8Array => json(Array.from({ length: 160 }, () => runOf({ output: textOf(50_000) })));
const ten = (body: () => Uint8Array): Uint8Array[] => Array.from({ length: 10 }, body);

const CASES: [name: string, path: string, type: string, bodies: () => Uint8Array[]][] = [
  ["The largest protobuf body", "traces", "x-protobuf", () => [protobufTraces("a", spans(1_300, 50_000))]],
  ["The largest JSON body", "traces", "json", () => [json(jsonTraces("a", spans(1_300, 50_000)))]],
  [
    "A Collector's 8,192 spans of 5 KB, gzipped",
    "traces",
    "x-protobuf",
    () => [gzipSync(protobufTraces("a", spans(8_192, 5_000)))],
  ],
  [
    "Ten batches of 512 spans of 20 KB at once",
    "traces",
    "x-protobuf",
    () => ten(() => protobufTraces("a", spans(512, 20_000))),
  ],
  ["Ten spans of 8 MB at once", "traces", "x-protobuf", () => ten(() => protobufTraces("a", spans(1, 8e6)))],
  ["Ten bodies of 8 MB of events at once", "events", "json", () => ten(runs)],
  [
    "8 MB of events that hold empty objects",
    "events",
    "json",
    () => [json(Array.from({ length: 22 }, () => runOf({ output: Array(120_000).fill({}) })))],
  ],
];

const SKILLS = 20_000;

/** As many skills as a deployment holds, from five agents. Each is called on four days, and a tenth of them fail. */
async function peaksOfReports(): Promise<[name: string, peak: number][]> {
  const server = await startInspectedServer(0);
  const ask = async (path: string, method = "GET"): Promise<void> => {
    const response = await fetch(`${server.url}/v1/${path}`, { method, headers: server.headers });
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
    await response.arrayBuffer();
  };
  const callsOf = (daysAgo: number, agent: number): Uint8Array =>
    json(
      Array.from({ length: SKILLS / 5 }, (_, index) => ({
        ...{ type: "call", agent: `agent-${agent}`, skill: `team-${agent}/some-skill-number-${index}` },
        ...{ time: Date.now() - daysAgo * DAY_MS, duration_ms: 20 + index, success: index % 10 > 0 },
        error: index % 10 > 0 ? null : "Timed out",
      })),
    );
  try {
    const events = { url: `${server.url}/v1/events`, headers: server.headers };
    const bodies = [0, 1, 9, 40].flatMap((daysAgo) => [0, 1, 2, 3, 4].map((agent) => callsOf(daysAgo, agent)));
    await sendAll(events, bodies, 1);
    const peaks: [string, number][] = [];
    for (const [name, path, method] of [
      ["the latest report", "reports/latest.json"],
      ["a report of 90 days, as Markdown", "reports/latest.md?days=90"],
      ["the five-minute job", "jobs/refresh", "POST"],
    ] as const) {
      await sendAll(events, [callsOf(0, 0)], 1);
      peaks.push([`20,000 skills: ${name}`, await peakLiveBytes(server, () => ask(path, method))]);
    }
    return peaks;
  } finally {
    await server.stop();
  }
}

export async function run(): Promise<void> {
  const rows: string[][] = [];
  for (const [name, path, type, bodiesOf] of CASES) {
    const [bodies, server] = [bodiesOf(), await startInspectedServer(40)];
    try {
      const target = {
        url: `${server.url}/v1/${path}`,
        headers: { ...server.headers, "Content-Type": `application/${type}` },
      };
      const peak = await peakLiveBytes(server, () => sendAll(target, bodies, bodies.length));
      if (peak > MOST_BYTES) process.exitCode = 1;
      rows.push([name, ((bodies[0]?.length ?? 0) / MB).toFixed(0), (peak / MB).toFixed(0)]);
    } finally {
      await server.stop();
    }
  }
  for (const [name, peak] of await peaksOfReports()) {
    if (peak > MOST_BYTES) process.exitCode = 1;
    rows.push([name, "", (peak / MB).toFixed(0)]);
  }
  console.log(markdownTable([["", "Each body, MB", "Most memory live, MB"], ...rows], { align: ["l", "r", "r"] }));
}
