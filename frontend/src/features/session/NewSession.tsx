import { ChevronDown, Clock, FolderGit2, MessageSquare, Workflow, Zap } from "lucide-react";
import { useRef, useState } from "react";
import {
  type Choices,
  type PipelineStart,
  type Project,
  type SourceKind,
  type StartSession,
  useAction,
  useOp,
} from "@/api";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { Glance } from "@/features/pipeline/Glance";
import { forRun, pipelineOptions, RunChoices, runChips, startOf } from "@/features/pipeline/RunChoices";
import { FolderField } from "@/features/project/FolderField";
import { openTriggerEditor } from "@/features/trigger/open";
import { Button, buttonClass } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { Menu, MenuItem } from "@/ui/Menu";
import { Link, navigate } from "@/ui/router";
import { SelectChip } from "@/ui/SelectChip";
import { Sentence } from "@/ui/Sentence";
import { Empty, Loaded, Notice } from "@/ui/States";
import { useShortcut } from "@/ui/shortcuts";
import { blank, isBlank, useDraft } from "./composer/draft";
import { PromptBox } from "./composer/PromptBox";

const lastProjectKey = "last-project";
const anotherFolder = "another-folder";

/** The page that starts a session by hand: in the given project, or else the one last used. */
export function NewSession({ projectId }: { projectId?: string }) {
  const sidebar = useOp("app.sidebar", {});
  return (
    <div className="flex h-full min-w-0 flex-1 flex-col overflow-y-auto">
      <Loaded query={sidebar}>
        {(groups) => {
          const projects = groups.map(({ project }) => project);
          const wanted = projectId ?? localStorage.getItem(lastProjectKey);
          const project = projects.find(({ id }) => id === wanted) ?? projects[0];
          if (project) return <Form project={project} projects={projects} />;
          return (
            <Empty
              icon={FolderGit2}
              title="No project yet"
              action={
                <Link to={{ page: "home" }} className={buttonClass("primary")}>
                  Get started
                </Link>
              }
            >
              A session works in a git checkout. Add one first.
            </Empty>
          );
        }}
      </Loaded>
    </div>
  );
}

function Form({ project, projects }: { project: Project; projects: Project[] }) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [draft, change] = useDraft("new");
  const [choices, setChoices] = useState<Choices>({});
  const [atLimit, setAtLimit] = useState<string>();
  /** The folder to work in, while that is not one of the projects. */
  const [folder, setFolder] = useState<string>();
  const [runAs, setRunAs] = useState<PipelineStart>();
  const pipelines = (useOp("pipelines.list", {}).data ?? []).filter(
    ({ projectId }) => !projectId || (folder === undefined && projectId === project.id),
  );
  const pipeline = pipelines.find(({ id }) => id === runAs?.pipeline);
  const runs = pipeline && runAs;
  const add = useAction("projects.add", { quiet: true });
  const start = useAction("sessions.start", {
    onSuccess: ({ id, projectId }) => {
      change(blank);
      localStorage.setItem(lastProjectKey, projectId);
      navigate({ page: "session", id });
    },
    onError: ({ kind, message }) => setAtLimit(kind === "confirm" ? message : undefined),
  });

  const busy = start.isPending || add.isPending;

  function pickProject(projectId: string) {
    add.reset();
    setFolder(projectId === anotherFolder ? "" : undefined);
    if (projectId !== anotherFolder) navigate({ page: "new", projectId }, { replace: true });
  }
  /** Runs `next` in the chosen project. A folder that is not a project yet becomes one first. */
  function inProject(next: (projectId: string) => void) {
    if (busy) return;
    if (folder === undefined) return next(project.id);
    function onSuccess({ id }: Project) {
      pickProject(id);
      next(id);
    }
    const known = projects.find(({ path }) => path === folder.trim());
    if (known) onSuccess(known);
    else add.mutate({ path: folder }, { onSuccess });
  }
  function submit(how?: Pick<StartSession, "force" | "queue">) {
    if (isBlank(draft)) return;
    const what = { prompt: draft.text, images: draft.images, choices: runs ? forRun(choices) : choices, runs };
    inProject((project) => start.mutate({ project, ...what, ...how }));
  }
  function startLater(kind?: SourceKind) {
    inProject((projectId) =>
      openTriggerEditor({
        projectId,
        start: { kind, prompt: draft.text, choices, runs },
        onSaved: () => change({ text: "" }),
      }),
    );
  }
  useShortcut("mod+enter", () => submit());

  return (
    <div className="mx-auto flex w-full max-w-[760px] flex-col gap-3 px-6 pt-[22vh] pb-8">
      <div className="flex flex-wrap items-center gap-3">
        <h1 className="shrink-0 font-semibold text-xl">New session</h1>
        <SelectChip
          label="Project"
          icon={FolderGit2}
          value={folder === undefined ? project.id : anotherFolder}
          options={[
            ...projects.map(({ id, name, path }) => ({ value: id, label: name, hint: path })),
            { value: anotherFolder, label: "Another folder…" },
          ]}
          onChange={pickProject}
        />
        <span aria-hidden className="-mr-1 ml-auto text-muted text-sm">
          Run as
        </span>
        <SelectChip
          label="Run as"
          icon={pipeline ? Workflow : MessageSquare}
          value={pipeline?.id ?? ""}
          options={[{ value: "", label: "A session" }, ...pipelineOptions(pipelines, project)]}
          onChange={(picked) => {
            const next = pipelines.find(({ id }) => id === picked);
            setRunAs(next && startOf(next, runs));
          }}
        />
      </div>
      {folder !== undefined && (
        <FolderField
          value={folder}
          hint="A git checkout. It becomes one of your projects."
          error={add.error?.message}
          onChange={setFolder}
          onPicked={setFolder}
        />
      )}
      <PromptBox
        field={field}
        tall
        label="What should Claude do?"
        draft={draft}
        onChange={change}
        chips={
          <ChoiceChips
            only={runs && runChips}
            value={choices}
            defaults={folder === undefined ? project.inForce.defaults : {}}
            project={folder === undefined ? project.id : undefined}
            pipeline={pipeline?.id}
            onChange={setChoices}
          />
        }
      />
      {pipeline && runs && (
        <>
          <Glance steps={pipeline.steps} />
          <RunChoices pipeline={pipeline} value={runs} onChange={setRunAs} />
        </>
      )}
      {start.error && start.error.kind !== "confirm" && (
        <div role="alert">
          <Notice tone="red">
            <Sentence text={start.error.message} />
          </Notice>
        </div>
      )}
      <div className="flex items-center gap-4">
        <p className="min-w-0 flex-1 truncate text-muted text-sm">{folder === undefined && project.path}</p>
        <div className="flex gap-px">
          <Button
            className="rounded-r-none"
            variant="primary"
            keys="mod+enter"
            disabled={isBlank(draft)}
            busy={busy}
            onClick={() => submit()}
          >
            Start
          </Button>
          <Menu
            trigger={
              <Button
                variant="primary"
                icon={ChevronDown}
                aria-label="More ways to start"
                className="w-7 rounded-l-none px-0!"
              />
            }
          >
            <MenuItem icon={Clock} onClick={() => startLater("schedule")}>
              Schedule…
            </MenuItem>
            <MenuItem icon={Zap} onClick={() => startLater()}>
              Start when…
            </MenuItem>
            {draft.images.length > 0 && (
              <p className="px-2 py-1 text-muted text-sm">These take the text, without the images.</p>
            )}
          </Menu>
        </div>
      </div>
      {atLimit && (
        <Confirm
          title="You are at your focus limit"
          action="Queue it"
          extra={<Button onClick={() => submit({ force: true })}>Start anyway</Button>}
          onConfirm={() => submit({ queue: true })}
          onClose={() => setAtLimit(undefined)}
        >
          <Sentence text={atLimit} />
        </Confirm>
      )}
    </div>
  );
}
