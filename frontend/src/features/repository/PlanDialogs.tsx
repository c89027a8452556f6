import { useEffect } from "react";
import { type Fault, type Onboarded, type RepoPlan, useAction } from "@/api";
import { Confirm } from "@/ui/Confirm";
import { FieldError } from "@/ui/Field";
import { navigate } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";
import { Loading } from "@/ui/States";
import { toast } from "@/ui/toast";

export function OffboardDialog({ repo: { id, repo }, onClose }: { repo: Onboarded; onClose: () => void }) {
  const { mutate: preview, data, error } = useAction("repos.offboard", { quiet: true });
  useEffect(() => preview({ repo: id, dryRun: true }), [preview, id]);
  const offboard = useAction("repos.offboard", {
    onSuccess() {
      navigate({ page: "repositories" });
      toast.say(`Offboarded ${repo}.`);
    },
  });
  return (
    <Confirm
      danger
      title={`Offboard ${repo}?`}
      action="Offboard"
      busy={offboard.isPending}
      onConfirm={() => offboard.mutate({ repo: id })}
      onClose={onClose}
    >
      <Plan plan={data} error={error} />
    </Confirm>
  );
}

export function RebuildDialog(props: { repo: Onboarded; resident: number; onClose: () => void }) {
  const { resident, onClose } = props;
  const repo = props.repo.id;
  const { mutate: preview, data, error } = useAction("repos.rebuild", { quiet: true });
  useEffect(() => preview({ repo, resident, dryRun: true }), [preview, repo, resident]);
  const rebuild = useAction("repos.rebuild", { onSuccess: onClose });
  return (
    <Confirm
      title={`Rebuild resident ${resident}?`}
      action="Rebuild"
      busy={rebuild.isPending}
      onConfirm={() => rebuild.mutate({ repo, resident })}
      onClose={onClose}
    >
      <Plan plan={data} error={error} />
    </Confirm>
  );
}

/** What a dry run says would happen. */
function Plan({ plan, error }: { plan?: RepoPlan; error: Fault | null }) {
  if (!plan) return error ? <FieldError error={error.message} /> : <Loading />;
  return Object.entries({ "This will": plan.steps, "It keeps": plan.keeps }).map(([heading, items]) => (
    <section key={heading} className="mb-2">
      <h3 className="font-medium text-text">{heading}</h3>
      <ul className="list-disc pl-5">
        {items.map((item) => (
          <li key={item}>
            <Sentence text={item} />
          </li>
        ))}
      </ul>
    </section>
  ));
}
