import type { Worker } from "node:worker_threads";
import { listIssues } from "../../../schema/issues/list.ts";
import { DAY_MS, dayOf } from "../../../schema/plain/days.ts";
import type { AgentEvent } from "../../../schema/wire/events.ts";
import type { Issue } from "../../../schema/wire/issues.ts";
import { oneLine } from "../../../schema/wording/format.ts";
import { presentIssue } from "../../../schema/wording/issues.ts";
import { withoutContent } from "../../agents/transcripts/turn-events.ts";
import type { Destination } from "../import/read-files.ts";
import type { ImportOptions } from "../import/reader.ts";
import type { Survey } from "../import/survey.ts";
import { digestRun, EvidenceInMemory, type RunDigest } from "./evidence-in-memory.ts";
import { readRuns } from "./two-threads.ts";
import { WorkReader } from "./work-reader.ts";

const MOST_NAMED = 20;

async function installedIn(folders: string[], options: ImportOptions): Promise<Map<string, number>> {
  const { readSkillFolders } = await import("../scan/scan-folders.ts");
  const { skills } = await readSkillFolders(folders, options);
  return new Map(skills.map(({ name, description_tokens }) => [name, description_tokens ?? 0]));
}

/** Applies the Worker's own rules as the files are read, so it needs no server and keeps no run. */
export class TranscriptIssues {
  /** The files must be read with these. */
  readonly options: ImportOptions;
  private readonly gathered = new EvidenceInMemory();
  private readonly since: number;
  private readonly project: string | undefined;
  /** Of all the runs in the period, also those that are left out. */
  private readonly projects = new Set<string | null>();

  constructor({ days, project, ...options }: ImportOptions & { days?: number; project?: string }) {
    this.options = { ...options, content: true, forRules: true };
    this.since = days === undefined ? Number.NEGATIVE_INFINITY : (dayOf(Date.now()) - days + 1) * DAY_MS;
    this.project = project;
  }

  async read({ readable, summary }: Survey, thread?: Worker): Promise<void> {
    const recent = readable.filter(({ source, stats }) => source.kind === "store" || stats.mtimeMs >= this.since);
    await readRuns({ readable: recent, summary }, this.options, (run) => this.add(run), thread);
  }

  /** In place of `read`, where the files go to a server anyway. It is sent no content. */
  onTheWayTo(server: Destination): Destination {
    const reader = new WorkReader((id, work) => this.add(digestRun(id, work)));
    return {
      add(route, event, origin) {
        reader.add(route, event, origin);
        server.add(route, withoutContent(event as AgentEvent), origin);
      },
      drain: () => server.drain(),
      flush: () => reader.flush().then(() => server.flush()),
    };
  }

  async list(skillFolders: string[]): Promise<Issue[]> {
    const evidence = this.gathered.toEvidence();
    // What an agent was shown is surer than what is installed today.
    const isListed = evidence.tallies.some(({ cause }) => cause === "unused_skills");
    const installed = isListed ? new Map<string, number>() : await installedIn(skillFolders, this.options);
    return listIssues({ ...evidence, installed }).map((issue) => presentIssue(issue));
  }

  /** Why there is nothing to look at, if so. */
  whyEmpty(): string | undefined {
    if (this.projects.size === 0) return "There is no session in that period. Give more --days, or none.";
    if (this.project === undefined || this.projects.has(this.project)) return undefined;
    const others = [...this.projects].filter((name) => name !== null).slice(0, MOST_NAMED);
    return oneLine(`No session is of the project ${this.project}. Name another with --project: ${others.join(", ")}.`);
  }

  private add(digest: RunDigest): void {
    const { time, project } = digest.run;
    if (time < this.since) return;
    this.projects.add(project);
    if (this.project === undefined || project === this.project) this.gathered.add(digest);
  }
}
