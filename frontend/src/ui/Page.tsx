import type { ReactNode } from "react";
import { Button } from "./Button";
import { cx } from "./cx";

interface PageProps {
  title: string;
  subtitle?: string;
  action?: ReactNode;
  tabs?: ReactNode;
  children: ReactNode;
}

/** A heading that stays, over a body that scrolls. */
export function Page({ title, subtitle, action, tabs, children }: PageProps) {
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <header className={cx("border-b px-8 pt-5", !tabs && "pb-4")}>
        <div className="flex h-7.5 items-center gap-2">
          <h1 className="truncate font-semibold text-xl tracking-tight">{title}</h1>
          <p className="min-w-24 flex-1 truncate text-muted empty:min-w-0">{subtitle}</p>
          {action}
        </div>
        {tabs}
      </header>
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="flex min-h-full flex-col gap-3.5 px-8 py-5.5">{children}</div>
      </div>
    </div>
  );
}

/** A titled group of settings. */
export function Section({ title, hint, children }: { title: string; hint?: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="mb-3 w-full max-w-3xl scroll-mt-5">
      <h2 className="font-semibold text-md">{title}</h2>
      {hint && <p className="text-muted text-sm">{hint}</p>}
      <div className="mt-2">{children}</div>
    </section>
  );
}

/** A row of a card, for a control that names itself. Field does the same for an input. */
export function Row({ label, hint, children }: { label: string; hint?: ReactNode; children?: ReactNode }) {
  return (
    <div className="flex items-center gap-6 px-4 py-2.5">
      <div className="wrap-anywhere min-w-32 flex-1">
        <p className="font-medium">{label}</p>
        {hint && <p className="text-muted text-sm">{hint}</p>}
      </div>
      {children}
    </div>
  );
}

interface MoreProps {
  pages: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
}

/** Loads the next page of a list, if there is one. */
export function ShowMore({ pages }: MoreProps) {
  if (!pages.hasNextPage) return null;
  return (
    <Button className="self-center" busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
      Show more
    </Button>
  );
}
