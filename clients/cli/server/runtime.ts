import { existsSync } from "node:fs";

import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Miniflare, WorkerOptions } from "miniflare";
import { CliError } from "../errors.ts";
import { makePrivateFolder } from "../files.ts";
import { tryLockFolder } from "../folder-lock.ts";
import { packageFile } from "../package-files.ts";
import { readWranglerConfig } from "../wrangler-config.ts";
import { allowedHosts, checkAddress, localUrl } from "./address.ts";
import { DiskWatch, requireWritable } from "./disk.ts";
import { LIST_APPLIED, planMigrations } from "./migrations.ts";
import { miniflarePackage } from "./miniflare.ts";
import { scrubDeletedText } from "./scrub.ts";
import { superviseWorkerd } from "./workerd-process.ts";

const EXIT_NOTICE_MS = 250;

export type Database = Awaited<ReturnType<Miniflare["getD1Database"]>>;

export interface RuntimeOptions {
  dataDir: string;
  /** By default a free one. */
  port?: number;
  host?: string;
  /** Without one, every data route refuses. */
  adminKey?: string;
  workerPath?: string;
  vars?: Record<string, string>;
  /** The folder is deleted afterwards, so it is not scrubbed first. */
  throwAway?: boolean;
  /** For tests. Miniflare does not sync a bucket's files to disk, so the local server keeps steps in its database. */
  bucket?: boolean;
}

export interface Runtime {
  /** With no trailing slash. */
  url: string;
  database(): Promise<Database>;
  bucket(): ReturnType<Miniflare["getR2Bucket"]>;
  /** Fires a cron trigger and waits for its job. */
  trigger(cron: string): Promise<void>;
  /** Resolves after `stop`; rejects if workerd dies. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

/** A request to a dead workerd fails before its exit is known. This throws the exit then, as it is the cause. */
export async function blameExit<Result>(request: Promise<Result>, ended: Promise<void>): Promise<Result> {
  try {
    return await request;
  } catch (error) {
    await Promise.race([ended, sleep(EXIT_NOTICE_MS)]);
    throw error;
  }
}

/** Runs the built Worker and site on a migrated on-disk database. It fires no cron triggers by itself. */
export async function startRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { dataDir, port = 0, host = "127.0.0.1" } = options;
  await checkAddress(host, port);
  requireWritable(dataDir);
  makePrivateFolder(dataDir);
  const unlock = await tryLockFolder(dataDir);
  if (!unlock) throw new CliError(`Another agentvitals server is using ${dataDir}. Stop it, or choose another --data.`);
  const d1Persist = join(dataDir, "d1");
  makePrivateFolder(d1Persist);
  // For the last server, if it crashed.
  await scrubDeletedText(d1Persist);
  const disk = new DiskWatch(d1Persist);
  const workers = describeWorkers({ ...options, host }, disk);

  let stopping: Promise<void> | undefined;
  let onExit: (cause: string) => void;
  const ended = new Promise<void>((resolve, reject) => {
    onExit = (cause) => (stopping ? resolve() : reject(new CliError(`workerd stopped unexpectedly (${cause}).`)));
  });
  // Not every caller waits on it.
  ended.catch(() => {});

  const handleRuntimeStdio = superviseWorkerd((cause) => onExit(cause));
  const miniflare = new miniflarePackage.Miniflare({ cf: false, host, port, d1Persist, workers, handleRuntimeStdio });
  const stop = (): Promise<void> => {
    stopping ??= miniflare
      .dispose()
      .finally(() => disk.stop())
      .then(() => (options.throwAway ? undefined : scrubDeletedText(d1Persist)))
      .finally(unlock);
    return stopping;
  };
  const database = (): Promise<Database> => miniflare.getD1Database("DB");
  const trigger = async (cron: string): Promise<void> => {
    const { outcome } = await (await miniflare.getWorker()).scheduled({ cron });
    if (outcome !== "ok") throw new Error(`its outcome was "${outcome}"`);
  };

  try {
    const url = localUrl(host, (await miniflare.ready).port || "80");
    await blameExit(database().then(migrate), ended);
    return { url, database, bucket: () => miniflare.getR2Bucket("BUCKET"), trigger, ended, stop };
  } catch (error) {
    await stop().catch(() => {});
    throw error;
  }
}

/** All of the new migrations, or none. */
export async function migrate(database: Database, folder?: string): Promise<void> {
  const { pending, sql } = planMigrations(
    (await database.prepare(LIST_APPLIED).all<{ name: string }>()).results,
    folder,
  );
  if (pending.length > 0) await database.batch([database.prepare(sql)]);
}

function describeWorkers(
  { host, adminKey, workerPath, vars, bucket }: RuntimeOptions & { host: string },
  disk: DiskWatch,
): WorkerOptions[] {
  const path = workerPath ?? packageFile("dist/worker/index.js");
  const wrangler = readWranglerConfig();
  const compatibilityDate = wrangler.compatibility_date;
  const hosts = allowedHosts(host);
  const api: WorkerOptions = {
    name: "agentvitals",
    modules: [{ type: "ESModule", path }],
    modulesRoot: dirname(path),
    compatibilityDate,
    compatibilityFlags: wrangler.compatibility_flags,
    d1Databases: { DB: "agentvitals" },
    r2Buckets: bucket ? ["BUCKET"] : [],
    serviceBindings: { ASSETS: "site", DISK: () => miniflarePackage.Response.json(disk.capacity()) },
    bindings: {
      ...(adminKey && { AGENTVITALS_ADMIN_KEY: adminKey }),
      ...(hosts && { ALLOWED_HOSTS: hosts.join(",") }),
      ...vars,
    },
  };
  // On a Worker of its own, the site's router adds nothing to the time of an API request.
  const directory = packageFile("dist/site");
  const site: WorkerOptions = {
    name: "site",
    modules: true,
    script: 'export default { fetch: () => new Response("The site is not built: npm run build", { status: 404 }) };',
    compatibilityDate,
    ...(existsSync(directory) && { assets: { directory, assetConfig: { not_found_handling: "404-page" } } }),
  };
  return [api, site];
}
