import { FolderGit2 } from "lucide-react";
import { useRef, useState } from "react";
import { type Choices, type Project, type StartSession, useAction, useOp } from "@/api";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { Button, buttonClass } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { Link, navigate } from "@/ui/router";
import { SelectChip } from "@/ui/SelectChip";
import { Sentence } from "@/ui/Sentence";
import { Empty, Loaded, Notice } from "@/ui/States";
import { useShortcut } from "@/ui/shortcuts";
import { blank, isBlank, useDraft } from "./composer/draft";
import { PromptBox } from "./composer/PromptBox";

const lastProjectKey = "last-project";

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
  const start = useAction("sessions.start", {
    onSuccess: ({ id }) => {
      change(blank);
      localStorage.setItem(lastProjectKey, project.id);
      navigate({ page: "session", id });
    },
    onError: ({ kind, message }) => setAtLimit(kind === "confirm" ? message : undefined),
  });

  function submit(how?: Pick<StartSession, "force" | "queue">) {
    if (isBlank(draft) || start.isPending) return;
    start.mutate({ project: project.id, prompt: draft.text, images: draft.images, choices, ...how });
  }
  useShortcut("mod+enter", () => submit());

  return (
    <div className="mx-auto flex w-full max-w-[760px] flex-col gap-3 px-6 pt-[22vh] pb-8">
      <div className="flex items-center gap-3">
        <h1 className="font-semibold text-xl">New session</h1>
        <SelectChip
          label="Project"
          icon={FolderGit2}
          value={project.id}
          options={projects.map(({ id, name, path }) => ({ value: id, label: name, hint: path }))}
          onChange={(projectId) => navigate({ page: "new", projectId }, { replace: true })}
        />
      </div>
      <PromptBox
        field={field}
        tall
        label="What should Claude do?"
        draft={draft}
        onChange={change}
        chips={<ChoiceChips value={choices} defaults={project.defaults} onChange={setChoices} />}
      />
      {start.error && start.error.kind !== "confirm" && (
        <div role="alert">
          <Notice tone="red">
            <Sentence text={start.error.message} />
          </Notice>
        </div>
      )}
      <div className="flex items-center gap-4">
        <p className="min-w-0 flex-1 truncate text-muted text-sm">{project.path}</p>
        <Button
          variant="primary"
          keys="mod+enter"
          disabled={isBlank(draft)}
          busy={start.isPending}
          onClick={() => submit()}
        >
          Start session
        </Button>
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
