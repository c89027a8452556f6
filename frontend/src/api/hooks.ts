import { keepPreviousData, queryOptions, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { toast } from "@/ui/toast";
import { call } from "./client";
import type { Fault } from "./fault";
import type { In, OpName, Out, QueryName } from "./transport";

/** Describes a query so that the feed keeps it fresh. */
export function opQuery<N extends QueryName>(name: N, input: In<N>) {
  return queryOptions({ queryKey: [name, input], queryFn: () => call(name, input) });
}

interface OpOptions {
  enabled?: boolean;
  /** Shows the last answer while one for a new input loads. */
  keepPrevious?: boolean;
  /** Zero asks again on every mount, for answers that can change without the feed knowing. */
  staleTime?: number;
}

/** Reads a query, again whenever the feed names one of its topics. */
export function useOp<N extends QueryName>(name: N, input: In<N>, { keepPrevious, ...options }: OpOptions = {}) {
  return useQuery({
    ...opQuery(name, input),
    ...options,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

/** The queries that answer with a page of records, and take the id to go on from. */
type PagedName = {
  [N in QueryName]: Out<N> extends { items: { id: string }[]; more: boolean } ? N : never;
}[QueryName];

/** Reads a list page by page. Its data is the items of every page so far. */
export function usePages<N extends PagedName>(name: N, input: In<N>) {
  return useInfiniteQuery({
    queryKey: [name, input, "pages"],
    queryFn: ({ pageParam }) => call(name, { ...input, before: pageParam }),
    initialPageParam: "",
    getNextPageParam: (page) => (page.more ? page.items.at(-1)?.id : undefined),
    select: ({ pages }) => pages.flatMap<Out<N>["items"][number]>((page) => page.items),
  });
}

interface ActionOptions<N extends OpName> {
  onSuccess?: (out: Out<N>, input: In<N>) => void;
  onError?: (fault: Fault, input: In<N>) => void;
  /** The caller shows `error` itself. */
  quiet?: boolean;
}

/** Runs an operation on demand. A fault becomes a toast, unless `quiet` or `onError` is given. */
export function useAction<N extends OpName>(name: N, { onSuccess, onError, quiet }: ActionOptions<N> = {}) {
  return useMutation<Out<N>, Fault, In<N>>({
    mutationFn: (input) => call(name, input),
    onSuccess,
    onError: onError ?? (quiet ? undefined : toast.fault),
  });
}
