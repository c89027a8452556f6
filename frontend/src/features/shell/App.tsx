import { useEffect, useState } from "react";
import { desktop, type SidebarProject, useOp } from "@/api";
import { Sidebar } from "@/features/sidebar/Sidebar";
import { TriggerEditorHost } from "@/features/trigger/EditorHost";
import { Boundary } from "@/ui/Boundary";
import { onDemand } from "@/ui/onDemand";
import { href, navigate, type Route, useRoute } from "@/ui/router";
import { Loaded } from "@/ui/States";
import { useShortcut } from "@/ui/shortcuts";
import { setTheme } from "@/ui/theme";
import { toast } from "@/ui/toast";
import { Banners } from "./Banners";
import { nextNeedingYou } from "./next";

const AddProjectDialog = onDemand(async () => (await import("@/features/project/AddProject")).AddProjectDialog);
const FirstRun = onDemand(async () => (await import("./FirstRun")).FirstRun);
const NeedsYouPage = onDemand(async () => (await import("@/features/queue/NeedsYouPage")).NeedsYouPage);
const NewSession = onDemand(async () => (await import("@/features/session/NewSession")).NewSession);
const ProjectPage = onDemand(async () => (await import("@/features/project/ProjectPage")).ProjectPage);
const QueuePage = onDemand(async () => (await import("@/features/queue/QueuePage")).QueuePage);
const SearchDialog = onDemand(async () => (await import("@/features/search/SearchDialog")).SearchDialog);
const SessionView = onDemand(async () => (await import("@/features/session/SessionView")).SessionView);
const SettingsPage = onDemand(async () => (await import("@/features/settings/SettingsPage")).SettingsPage);

export function App() {
  const route = useRoute();
  const sidebar = useOp("app.sidebar", {});
  const projects = sidebar.data ?? [];
  const painted = useFirstPaint(!sidebar.isPending);
  const [dialog, setDialog] = useState<"search" | "add-project">();
  const close = () => setDialog(undefined);

  const theme = useOp("settings.get", {}).data?.theme;
  useEffect(() => theme && setTheme(theme), [theme]);

  const here = "id" in route ? route.id : undefined;
  const current = projects.find(
    ({ project, sessions }) => project.id === here || sessions.some(({ id }) => id === here),
  );
  const newSession: Route = route.page === "new" ? route : { page: "new", projectId: current?.project.id };

  useShortcut("mod+n", () => navigate(newSession));
  useShortcut("mod+k", () => setDialog("search"));
  useShortcut("mod+,", () => navigate({ page: "settings" }));
  useShortcut("mod+j", () => {
    const next = nextNeedingYou(projects, here);
    if (next) navigate({ page: "session", id: next.id });
    else toast.say("Nothing needs you.");
  });

  return (
    <div className="flex h-full">
      <Sidebar
        projects={sidebar.data}
        route={route}
        newSession={newSession}
        onSearch={() => setDialog("search")}
        onAddProject={() => setDialog("add-project")}
      />
      <main className="flex min-w-0 flex-1 flex-col">
        {painted && (
          <>
            <Banners withDoctor={projects.length > 0 && route.page !== "settings"} />
            <div className="flex min-h-0 flex-1 flex-col">
              <Boundary key={here ?? route.page}>
                <Loaded query={sidebar}>{(data) => <View route={route} projects={data} />}</Loaded>
              </Boundary>
            </div>
          </>
        )}
      </main>
      <TriggerEditorHost />
      <Boundary key={dialog}>
        {dialog === "search" && <SearchDialog open onClose={close} />}
        {dialog === "add-project" && <AddProjectDialog onClose={close} />}
      </Boundary>
    </div>
  );
}

/** Turns true once the sidebar has been painted. Everything else waits for that, so the launch is quick. */
function useFirstPaint(loaded: boolean): boolean {
  const [painted, setPainted] = useState(false);
  useEffect(() => {
    if (!loaded || painted) return;
    // A frame's callback runs before its paint, and a timer set there runs after it.
    const frame = requestAnimationFrame(() =>
      setTimeout(() => {
        void desktop?.Ready();
        setPainted(true);
      }),
    );
    return () => cancelAnimationFrame(frame);
  }, [loaded, painted]);
  return painted;
}

function View({ route, projects }: { route: Route; projects: SidebarProject[] }) {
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
    case "queue":
      return <QueuePage projects={projects} />;
    case "settings":
      return <SettingsPage />;
  }
}

function Redirect({ to }: { to: Route }) {
  const address = href(to);
  useEffect(() => location.replace(address), [address]);
  return null;
}
