import { useEffect, useState } from "react";
import { desktop, type SidebarProject, useOp } from "@/api";
import { Sidebar } from "@/features/sidebar/Sidebar";
import { TriggerEditorHost } from "@/features/trigger/EditorHost";
import { Boundary } from "@/ui/Boundary";
import { onDemand } from "@/ui/onDemand";
import { parseRoute } from "@/ui/route";
import { href, type Route, useRoute } from "@/ui/router";
import { Loaded } from "@/ui/States";
import { setTheme } from "@/ui/theme";
import { Banners } from "./Banners";
import type { CommandId } from "./commands";
import { nextNeedingYou } from "./next";
import { useTitle, useViewing } from "./presence";
import { useShell } from "./useShell";

const AddProjectDialog = onDemand(async () => (await import("@/features/project/AddProject")).AddProjectDialog);
const FirstRun = onDemand(async () => (await import("./FirstRun")).FirstRun);
const AwayPage = onDemand(async () => (await import("@/features/away/AwayPage")).AwayPage);
const MacrosPage = onDemand(async () => (await import("@/features/macro/MacrosPage")).MacrosPage);
const RepositoriesPage = onDemand(
  async () => (await import("@/features/repository/RepositoriesPage")).RepositoriesPage,
);
const NeedsYouPage = onDemand(async () => (await import("./NeedsYouPage")).NeedsYouPage);
const NewSession = onDemand(async () => (await import("@/features/session/NewSession")).NewSession);
const Palette = onDemand(async () => (await import("@/features/palette/Palette")).Palette);
const PipelinesPage = onDemand(async () => (await import("@/features/pipeline/Pipelines")).PipelinesPage);
const ProjectPage = onDemand(async () => (await import("@/features/project/ProjectPage")).ProjectPage);
const SessionView = onDemand(async () => (await import("@/features/session/SessionView")).SessionView);
const SettingsPage = onDemand(async () => (await import("@/features/settings/SettingsPage")).SettingsPage);
const ShortcutSheet = onDemand(async () => (await import("./ShortcutSheet")).ShortcutSheet);
const UpcomingPage = onDemand(async () => (await import("@/features/upcoming/UpcomingPage")).UpcomingPage);

export function App() {
  const route = useRoute();
  const sidebar = useOp("app.sidebar", {});
  const projects = sidebar.data ?? [];
  const painted = useFirstPaint(!sidebar.isPending);
  const { dialog, close, run, currentId, newSession } = useShell(route, projects);

  const theme = useOp("settings.get", {}).data?.theme;
  useEffect(() => theme && setTheme(theme), [theme]);

  // A macro's run is a dialog over its page, which must keep its place.
  const here = "id" in route && route.page !== "macros" ? route.id : undefined;
  useViewing(route.page === "session" ? route.id : undefined);
  useTitle(useOp("app.status", {}).data?.needsYou);

  return (
    <div className="flex h-full">
      <Sidebar
        projects={painted ? sidebar.data : firstScreen(sidebar.data)}
        route={route}
        newSession={newSession}
        run={run}
      />
      <main className="flex min-w-0 flex-1 flex-col">
        {painted && (
          <>
            <Banners withDoctor={projects.length > 0 && route.page !== "settings"} />
            <div className="flex min-h-0 flex-1 flex-col">
              <Boundary key={here ?? route.page}>
                <Loaded query={sidebar}>{(data) => <View route={route} projects={data} run={run} />}</Loaded>
              </Boundary>
            </div>
          </>
        )}
      </main>
      <TriggerEditorHost />
      {dialog && (
        <Boundary>
          {dialog === "add-project" ? (
            <AddProjectDialog onClose={close} />
          ) : dialog === "shortcuts" ? (
            <ShortcutSheet onClose={close} />
          ) : (
            <Palette step={dialog} projects={projects} currentId={currentId} run={run} onClose={close} />
          )}
        </Boundary>
      )}
    </div>
  );
}

/** The projects whose rows fill the window, which are all that its first frame needs. */
function firstScreen(projects?: SidebarProject[]): SidebarProject[] | undefined {
  const [headingHeight, rowHeight] = [40, 50];
  let room = innerHeight;
  return projects?.filter(({ sessions }) => {
    const inView = room > 0;
    room -= headingHeight + rowHeight * sessions.length;
    return inView;
  });
}

/** Turns true once the sidebar has been painted. Everything else waits for that, so the launch is quick. */
function useFirstPaint(loaded: boolean): boolean {
  const [painted, setPainted] = useState(false);
  useEffect(() => {
    if (!loaded || painted) return;
    function done() {
      void desktop?.Ready();
      setPainted(true);
    }
    // A window that starts hidden gets no frames.
    if (document.hidden) return done();
    // A frame's callback runs before its paint, and a timer set there runs after it.
    const frame = requestAnimationFrame(() => setTimeout(done));
    return () => cancelAnimationFrame(frame);
  }, [loaded, painted]);
  return painted;
}

function View({ route, projects, run }: { route: Route; projects: SidebarProject[]; run: (id: CommandId) => void }) {
  const first = projects[0]?.project;
  switch (route.page) {
    case "home":
      if (!first) return <FirstRun />;
      return (
        <Redirect
          to={nextNeedingYou(projects) ? { page: "needs-you" } : { page: "project", id: first.id, tab: "triggers" }}
        />
      );
    case "new":
      return first ? <NewSession projectId={route.projectId} /> : <FirstRun />;
    case "session":
      return <SessionView id={route.id} seq={route.seq} />;
    case "project":
      return <ProjectPage id={route.id} tab={route.tab} />;
    case "needs-you":
      return <NeedsYouPage projects={projects} />;
    case "upcoming":
      return <UpcomingPage projects={projects} run={run} />;
    case "pipelines":
      return <PipelinesPage />;
    case "macros":
      return <MacrosPage id={route.id} />;
    case "repositories":
      return <RepositoriesPage id={route.id} />;
    case "away":
      return <AwayPage />;
    case "settings":
      return <SettingsPage section={route.section} />;
  }
}

function Redirect({ to }: { to: Route }) {
  const address = href(to);
  useEffect(() => {
    // The address changes before the router hears of it, and a place that was asked for meanwhile wins.
    if (parseRoute(location.hash).page === "home") location.replace(address);
  }, [address]);
  return null;
}
