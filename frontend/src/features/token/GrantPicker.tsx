import type { Grant } from "@/api";
import { Row } from "@/ui/Page";
import { Pill } from "@/ui/Pill";
import { Switch } from "@/ui/Switch";

/** What each grant lets its holder do. */
export const grantHints: Record<Grant, string> = {
  read: "See projects, triggers, events, conversations and diffs, and follow changes.",
  propose: "Make triggers that stay off until you turn them on, turn triggers off, and take jobs.",
  "session:write": "Start sessions, send to them and stop them. They ask as they would ask you.",
  "session:answer": "Allow and deny what sessions ask. With session:write, that runs any command as you.",
  "config:write": "Change a project’s or a channel’s defaults and instructions.",
  "repo:write": "Onboard, rebuild and offboard repositories.",
  manage: "Everything else but tokens: settings, approvals, pushing and commands on this computer.",
};

interface GrantPickerProps {
  /** The grants on offer, with what each means here. */
  hints: Partial<Record<Grant, string>>;
  /** One that is held whatever is picked. */
  always?: Grant;
  value: Grant[];
  onChange: (value: Grant[]) => void;
}

export function GrantPicker({ hints, always, value, onChange }: GrantPickerProps) {
  const offered = (Object.keys(hints) as Grant[]).filter((grant) => hints[grant]);
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">Grants</legend>
      <div className="card divide-y">
        {offered.map((grant) => (
          <Row key={grant} label={grant} hint={hints[grant]}>
            {grant === always ? (
              <Pill>Always</Pill>
            ) : (
              <Switch
                label={grant}
                checked={value.includes(grant)}
                onChange={(on) => onChange(on ? [...value, grant] : value.filter((other) => other !== grant))}
              />
            )}
          </Row>
        ))}
      </div>
    </fieldset>
  );
}
