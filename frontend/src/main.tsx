import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { opQuery, queryClient } from "@/api";
import { App } from "@/features/shell/App";
import { followTheme } from "@/ui/theme";
import "@/ui/styles.css";

followTheme();
void queryClient.prefetchQuery(opQuery("app.sidebar", {}));

// A file or a link dropped on the page would replace it. Only text may be dropped, and only into a field.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    const intoField = event.target instanceof Element && event.target.closest("input, textarea, [contenteditable]");
    if (!intoField || event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
