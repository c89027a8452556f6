import { Plug } from "lucide-react";
import { onDemand } from "@/ui/onDemand";
import type { Source } from "../source";
import { blank } from "./blank";

export const mcp: Source = {
  label: "An MCP resource changes",
  icon: Plug,
  question: "Which resource?",
  filter: { kind: "mcp", mcp: blank },
  prompt: "{{event.uri}} has changed. Read what it holds now, and find out what needs doing.",
  baseline: "The first read is only a baseline. Only changes after it start anything.",
  name: ({ mcp: { resource, expression } = blank }) =>
    `When ${resource.trim() || "a resource"} ${expression.trim() ? `says ${expression.trim()}` : "changes"}`,
  tags: ({ mcp = blank }) => [mcp.server, mcp.resource, mcp.expression].filter(Boolean),
  when: ({ mcp: { server, resource, expression } = blank }) => (
    <>
      When {resource.trim() ? <b>{resource}</b> : "a resource"}
      {server && (
        <>
          {" "}
          on <b>{server}</b>
        </>
      )}{" "}
      changes
      {expression.trim() && (
        <>
          {" "}
          so that <b>{expression}</b>
        </>
      )}
    </>
  ),
  Section: onDemand(async () => (await import("./Section")).Section),
};
