import tailwindcss from "@tailwindcss/vite";
import { defineConfig } from "vitest/config";

// public/.keep is copied to dist/, where Go's embed needs a file before the first build.
export default defineConfig({
  plugins: [tailwindcss()],
  resolve: { tsconfigPaths: true },
  // An inlined font would be a data: URL, which the page's policy refuses.
  build: {
    assetsInlineLimit: 0,
    // Libraries mark modules "use client", which means nothing without a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  test: { include: ["src/**/*.test.ts"] },
});
