import type { FaultError, FaultKind } from "./ops.gen";

/** An error whose message is written for people. `field` names the input that it concerns. */
export class Fault extends Error implements FaultError {
  readonly kind: FaultKind;
  readonly field?: string;

  constructor({ kind, message, field }: FaultError) {
    super(message);
    this.kind = kind;
    this.field = field;
  }
}

/** Reads the JSON of a fault from a string or an Error's message. Anything else is an internal fault. */
export function toFault(reason: unknown): Fault {
  if (reason instanceof Fault) return reason;
  const text = reason instanceof Error ? reason.message : String(reason);
  try {
    const sent: Partial<FaultError> = JSON.parse(text);
    if (sent.kind && sent.message) return new Fault({ ...sent, kind: sent.kind, message: sent.message });
  } catch {
    // Not JSON: the text is all there is to say.
  }
  return new Fault({ kind: "internal", message: text });
}
