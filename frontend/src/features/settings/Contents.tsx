import { Link } from "@/ui/router";
import { numberSections } from "./numbers";

const titles = [
  "General",
  "Notifications",
  ...numberSections.map(({ title }) => title),
  "Defaults",
  "config.yaml",
  "Claude profiles",
  "MCP servers",
  "Jobs",
  "Tokens",
  "Slack",
  "Pipelines",
  "Export and import",
  "Set-up",
];

const hyphenated = (title: string) => title.toLowerCase().replaceAll(" ", "-");

/** Scrolls to a section, named by its title with hyphens for spaces. */
export function showSection(section: string) {
  const title = titles.find((title) => hyphenated(title) === hyphenated(section));
  document.querySelector(`main section[aria-label="${title}"]`)?.scrollIntoView();
}

/** The sections of Settings, beside them when the window has the room. */
export function Contents() {
  return (
    <nav aria-label="Sections" className="sticky top-5.5 @3xl:flex hidden w-44 shrink-0 flex-col self-start">
      {titles.map((title) => (
        <Link
          key={title}
          to={{ page: "settings", section: hyphenated(title) }}
          // The address may be the one that the page has already.
          onClick={() => showSection(title)}
          className="rounded-control px-2 py-1 text-muted hover:bg-selected/60 hover:text-text"
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}
