import type { Choices } from "@/api";

/** What a session's agent is called: `opening` begins a sentence, and `inside` goes in one. Another provider's model has its name and a slash in front. */
export function agentName({ model = "" }: Choices) {
  return /^(?!anthropic\/)[^/:]+\//i.test(model)
    ? { opening: "The agent", inside: "the agent" }
    : { opening: "Claude", inside: "Claude" };
}
