import { useState } from "react";
import { triggerLimits } from "@/api";
import { FieldError } from "@/ui/Field";
import { Option } from "../sources/Option";
import { NumberInput } from "./NumberInput";

const firstRounds = 3;

interface FollowUpProps {
  rounds?: number;
  error?: string;
  onChange: (rounds?: number) => void;
}

export function FollowUp({ rounds, error, onChange }: FollowUpProps) {
  // An emptied field is zero rounds, and must not vanish under the user's hands.
  const [on, setOn] = useState(Boolean(rounds));
  function toggle(next: boolean) {
    setOn(next);
    onChange(next ? firstRounds : undefined);
  }
  return (
    <>
      <Option label="Follow-up" checked={on} onChange={toggle}>
        {on ? (
          <span className="flex items-center gap-2">
            On failed checks or requested changes, for up to
            <NumberInput
              aria-label="Follow-up rounds"
              name="followUps"
              min={1}
              max={triggerLimits.mostFollowUps}
              value={rounds}
              onChange={onChange}
            />
            rounds
          </span>
        ) : (
          "Resume when its pull request fails checks or changes are requested."
        )}
      </Option>
      <FieldError error={error} />
    </>
  );
}
