import type { Reading } from "./types.ts";

/** An error as plain data, which can pass between threads. */
export interface Failure {
  /** Bad input, a job that does not fit, the time limit on a question with no partial answer, or a fault of the engine. */
  kind: "input" | "memory" | "time" | "fault";
  message: string;
  /** What an ambiguous drawing may mean. */
  readings: Reading[];
}

export class EngineError extends Error implements Failure {
  override readonly name: string = "EngineError";
  readonly kind: Failure["kind"];
  readonly readings: Reading[];

  constructor({ kind, message, readings }: Failure) {
    super(message);
    this.kind = kind;
    this.readings = readings;
  }
}

export function failureOf(error: unknown): Failure {
  const { kind, readings } = error instanceof EngineError ? error : { kind: "fault" as const, readings: [] };
  return { kind, message: error instanceof Error ? error.message : String(error), readings };
}
