import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { opQuery, useAction } from "@/api";
import { FieldError } from "@/ui/Field";
import { Row } from "@/ui/Page";
import { Switch } from "@/ui/Switch";

export function StartAtLogin() {
  // The system's own settings can change it, and the feed would not know.
  const { data, error, refetch } = useQuery({ ...opQuery("autostart.get", {}), staleTime: 0 });
  useEffect(() => {
    const again = () => void refetch();
    addEventListener("focus", again);
    return () => removeEventListener("focus", again);
  }, [refetch]);
  const set = useAction("autostart.set", { quiet: true });
  const problem = (set.error ?? error)?.message ?? data?.problem;
  return (
    <div>
      <Row label="Start at login" hint="Switchboard starts without its window, and your triggers listen.">
        {data && <Switch label="Start at login" checked={data.on} onChange={(on) => set.mutate({ on })} />}
      </Row>
      <div className="-mt-1.5 px-4 pb-2.5 empty:hidden">
        <FieldError error={problem} />
      </div>
    </div>
  );
}
