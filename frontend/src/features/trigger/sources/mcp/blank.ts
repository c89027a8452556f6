import type { MCPFilter } from "@/api";

export const blank: MCPFilter = { server: "", resource: "", expression: "" };
