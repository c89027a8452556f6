import type { Gauge, Onboarded, RepoState, ResidentState } from "@/api";
import { cx } from "@/ui/cx";
import { Pill, type Tone } from "@/ui/Pill";

const looks: Record<RepoState | ResidentState, [label: string, tone: Tone]> = {
  onboarding: ["Onboarding", "blue"],
  warming: ["Warming", "blue"],
  pending: ["Pending", "neutral"],
  warm: ["Warm", "green"],
  cold: ["Cold", "neutral"],
  retained: ["Retained", "neutral"],
  degraded: ["Degraded", "amber"],
  failed: ["Failed", "red"],
};

export function WarmthPill({ state }: { state: RepoState | ResidentState }) {
  const [label, tone] = looks[state];
  return <Pill tone={tone}>{label}</Pill>;
}

/** One that is onboarding with nothing to do waits for the user. */
export function RepoPill({ repo: { state, busy } }: { repo: Onboarded }) {
  return state === "onboarding" && !busy ? <Pill tone="amber">Awaits approval</Pill> : <WarmthPill state={state} />;
}

/** Such as "main@9f31c2a". */
export function atCommit(ref: string, sha?: string) {
  return sha ? `${ref}@${sha.slice(0, 7)}` : ref;
}

export function DiskGauge({ disk, short, className }: { disk: Gauge; short: boolean; className: string }) {
  return (
    <span className="flex shrink-0 items-center gap-2 text-muted text-sm tabular-nums">
      {disk.text}
      <span aria-hidden className={cx("h-1.5 overflow-hidden rounded-full bg-selected", className)}>
        <span
          className={cx("block h-full", short ? "bg-amber" : "bg-muted")}
          style={{ width: `${(100 * disk.used) / Math.max(disk.total, 1)}%` }}
        />
      </span>
    </span>
  );
}
