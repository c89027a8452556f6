import { Hand } from "lucide-react";
import type { Source } from "../source";

export const hand: Source = {
  label: "Only by hand",
  icon: Hand,
  question: "",
  filter: { kind: "hand" },
  prompt: "",
  baseline: "Run it from the Macros page, the palette or the command line.",
  name: () => "Macro",
  tags: () => ["by hand"],
  when: () => (
    <>
      When <b>you run it</b>
    </>
  ),
  Section: () => null,
};
