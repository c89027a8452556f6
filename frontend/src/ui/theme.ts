import type { Theme } from "@/api";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function paint() {
  const theme = localStorage.getItem("theme");
  const dark = theme === "dark" || (theme !== "light" && systemDark.matches);
  document.documentElement.dataset.theme = dark ? "dark" : "light";
}

/** Paints the last known theme before the settings have loaded, and follows the system from then on. */
export function followTheme() {
  paint();
  systemDark.addEventListener("change", paint);
}

export function setTheme(theme: Theme) {
  localStorage.setItem("theme", theme);
  paint();
}
