import type { Command } from "commander";
import { LIMITS } from "../../../schema/wire/limits.ts";
import type { CheckupOptions } from "../checkup/checkup.ts";
import { addFixOptions } from "../fixes/options.ts";
import { addReadingOptions } from "../import/options.ts";
import { wholeNumber } from "../options.ts";

export function addCheckupCommand(program: Command): void {
  const command = program
    .command("checkup")
    .description("name what keeps going wrong in the transcripts on this machine, with no server")
    .argument("[path...]", "transcripts, skills or other files to read (default: those of your coding agents)")
    .option(
      "--days <count>",
      "cover only the last days (default: all that it reads)",
      wholeNumber(1, LIMITS.windowDays),
    )
    .option("--model", "also have the model of AGENTVITALS_LLM_URL read a sample of runs, which are sent to it")
    .option("--project <name>", "cover only this project; with --fix, the name that the sessions give this folder's")
    .option("--all", "list every issue, not only the first ten")
    .option("--html <file>", "also write the whole report as one page that works offline")
    .option("--fix", "write the fixes of the project in this folder into its instruction files");
  addReadingOptions(addFixOptions(command)).action(async (paths: string[], options: CheckupOptions) => {
    const { checkup } = await import("../checkup/checkup.ts");
    await checkup(paths, options);
  });
}
