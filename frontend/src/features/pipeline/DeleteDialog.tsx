import { useEffect } from "react";
import { type Pipeline, useAction, usePages } from "@/api";
import { Confirm } from "@/ui/Confirm";
import { Loaded } from "@/ui/States";

interface DeleteDialogProps {
  pipeline: Pipeline;
  projectName: (id: string) => string | undefined;
  onClose: () => void;
}

export function DeleteDialog({ pipeline: { id, name }, projectName, onClose }: DeleteDialogProps) {
  const remove = useAction("pipelines.delete", { onSuccess: onClose });
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = usePages("triggers.list", {});
  useEffect(() => {
    if (hasNextPage && !isFetching && !error) void fetchNextPage();
  }, [hasNextPage, isFetching, error, fetchNextPage]);
  const users = hasNextPage ? undefined : data?.filter(({ runs }) => runs?.pipeline === id);
  return (
    <Confirm
      danger
      title={`Delete ${name}?`}
      action="Delete"
      busy={remove.isPending || (!users && !error)}
      onConfirm={() => remove.mutate({ id })}
      onClose={onClose}
    >
      <Loaded query={{ data: users, error, refetch }}>
        {(triggers) => (
          <>
            Runs in progress go on.{" "}
            {triggers.length ? "These triggers will pause until you pick another pipeline:" : "No trigger starts it."}
            <ul className="mt-2 list-disc pl-5 text-text empty:hidden">
              {triggers.map((trigger) => (
                <li key={trigger.id}>
                  {projectName(trigger.projectId)} › {trigger.name}
                </li>
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Confirm>
  );
}
