import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { use } from "react";
import { call, type Message } from "@/api";
import { Button } from "@/ui/Button";
import { FieldError } from "@/ui/Field";
import { SharedContext, useFold } from "./folds";

/** The whole of a message once it is `wanted` and has loaded, and until then the clipped copy. */
export function useWhole(message: Message, wanted: boolean) {
  const input = { id: use(SharedContext).sessionId, seq: message.seq };
  const enabled = wanted && Boolean(message.clipped);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["sessions.message", input, message.rev],
    queryFn: () => call("sessions.message", input),
    placeholderData: keepPreviousData,
    enabled,
    gcTime: 0,
  });
  return { whole: (enabled && data) || message, error, isFetching, refetch };
}

/** A message, and the "Show all" button that makes it whole. */
export function useShowAll(message: Message) {
  const [wanted, want] = useFold(message.seq, "all");
  const { whole, error, isFetching, refetch } = useWhole(message, wanted);
  const showAll = whole.clipped && (
    <div className="flex items-center gap-2">
      <Button size="sm" busy={isFetching} onClick={() => (wanted ? refetch() : want())}>
        Show all
      </Button>
      <FieldError error={error?.message} />
    </div>
  );
  return { whole, showAll };
}
