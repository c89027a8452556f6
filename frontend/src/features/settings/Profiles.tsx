import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { call, type Profile, useAction, useOp } from "@/api";
import { Button, IconButton } from "@/ui/Button";
import { FieldError, Input } from "@/ui/Field";
import { Row, Section } from "@/ui/Page";
import { Pill } from "@/ui/Pill";
import { Sentence } from "@/ui/Sentence";
import { Loaded } from "@/ui/States";
import { toast } from "@/ui/toast";

const blank: Profile = { name: "", dir: "" };

export function Profiles() {
  return (
    <Section
      title="Claude profiles"
      hint="A profile is a Claude configuration folder, with its own login and usage limits."
    >
      <Loaded query={useOp("profiles.list", {})}>
        {(profiles) => (
          <div className="card divide-y">
            {[blank, ...profiles.filter(({ name }) => name)].map((profile) => (
              <ProfileRow key={profile.name} profile={profile} />
            ))}
            <AddProfile />
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function ProfileRow({ profile }: { profile: Profile }) {
  const { name, dir } = profile;
  const agent = useOp("profiles.inspect", { name });
  const remove = useAction("profiles.remove", {
    onSuccess: () => toast.undo(`Removed the profile ${name}.`, () => call("profiles.add", profile)),
  });
  return (
    <Row
      label={name || "Default profile"}
      hint={agent.error ? <Sentence text={agent.error.message} /> : dir || "Claude’s own folder"}
    >
      <div className="flex items-center gap-2">
        {agent.data && (
          <Pill tone={agent.data.signedIn ? "green" : "amber"}>{agent.data.signedIn ? "Signed in" : "Signed out"}</Pill>
        )}
        {name && <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => remove.mutate({ name })} />}
      </div>
    </Row>
  );
}

function AddProfile() {
  const [profile, setProfile] = useState(blank);
  const add = useAction("profiles.add", { quiet: true, onSuccess: () => setProfile(blank) });
  return (
    <form
      className="flex flex-col gap-1 px-4 py-3"
      onSubmit={(event) => {
        event.preventDefault();
        add.mutate(profile);
      }}
    >
      <div className="flex gap-2">
        <Input
          aria-label="Profile name"
          placeholder="Name"
          className="w-36"
          value={profile.name}
          onChange={(event) => setProfile({ ...profile, name: event.target.value })}
        />
        <Input
          aria-label="Profile folder"
          placeholder="Folder, such as ~/.claude-work"
          className="flex-1"
          value={profile.dir}
          onChange={(event) => setProfile({ ...profile, dir: event.target.value })}
        />
        <Button type="submit" icon={Plus} busy={add.isPending}>
          Add profile
        </Button>
      </div>
      <FieldError error={add.error?.message} />
    </form>
  );
}
