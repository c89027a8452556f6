import type { Choices } from "@/api";
import { providerOf } from "@/features/choices/labels";

/** What a session's agent is called: `opening` begins a sentence, and `inside` goes in one.  */
export function agentName({ model = "" }: Choices) {
  return providerOf(model) !== "anthropic"
    ? { opening: "The agent", inside: "the agent" }
    : { opening: "Claude", inside: "Claude" };
}
