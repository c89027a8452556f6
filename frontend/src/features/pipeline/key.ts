/** How prompts name a step. It follows the engine's pipeline.Key. */
export const keyOf = (name: string) => (name.toLowerCase().match(/[\p{L}\p{Nd}]+/gu) ?? []).join("-");
