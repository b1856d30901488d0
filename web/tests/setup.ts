import { buildCommand } from "../scripts/programs.ts";

export default function setup() {
  process.env.PEGCOUNT_FOLDER ??= buildCommand("dev");
}
