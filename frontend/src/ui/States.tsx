import { CircleAlert, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Fault } from "@/api";
import { Button } from "./Button";
import { cx } from "./cx";
import { type Tone, tones } from "./Pill";
import { Sentence } from "./Sentence";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  tone?: Tone;
  action?: ReactNode;
  children?: ReactNode;
}

/** Says what would be here, and how to get it. */
export function Empty({ icon: Icon, title, tone = "neutral", action, children }: EmptyProps) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center px-6 py-16 text-center">
      <span className={cx("mb-3 grid size-10 place-items-center rounded-card", tones[tone])}>
        <Icon size={19} />
      </span>
      <p className="font-semibold text-md">{title}</p>
      {children && <p className="wrap-anywhere mt-1 text-balance text-muted">{children}</p>}
      {action && <div className="mt-4 flex gap-2">{action}</div>}
    </div>
  );
}

export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <div role="status" className="appear-late m-auto flex items-center justify-center gap-2 p-6 text-muted">
      <LoaderCircle size={14} className="motion-safe:animate-spin" />
      {label}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: Error & Partial<Fault>; onRetry?: () => void }) {
  const gone = error.kind === "not-found";
  return (
    <div role="alert" className="m-auto">
      <Empty
        icon={CircleAlert}
        tone={gone ? "neutral" : "red"}
        title={gone ? "This is no longer here" : "This did not load"}
        action={onRetry && !gone && <Button onClick={() => onRetry()}>Try again</Button>}
      >
        <Sentence text={error.message} />
      </Empty>
    </div>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: Fault | null; refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** Shows a query's data, or that it is loading or failed. Data outlives a failed refetch, unless its record is gone. */
export function Loaded<T>({ query: { data, error, refetch }, children }: LoadedProps<T>) {
  if (data !== undefined && error?.kind !== "not-found") return children(data);
  return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />;
}

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A tinted line about the things around it. */
export function Notice({ tone = "amber", icon: Icon = CircleAlert, action, className, children }: NoticeProps) {
  return (
    <div className={cx("flex items-center gap-2.5 rounded-lg px-3 py-2", tones[tone], className)}>
      <Icon size={15} className="shrink-0" />
      <div className="wrap-anywhere min-w-0 flex-1 text-text">{children}</div>
      {action && <div className="flex shrink-0 gap-2 text-text">{action}</div>}
    </div>
  );
}
