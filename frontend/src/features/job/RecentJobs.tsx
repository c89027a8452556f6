import { useState } from "react";
import { useOp, usePages } from "@/api";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/States";
import { HandOverNotice } from "./HandOver";
import { JobRow } from "./JobRow";

const few = 10;
const page = 100;

/** A project's jobs, newest first. It stays out of the way of a project that neither has nor makes any. */
export function RecentJobs({ projectId }: { projectId: string }) {
  const [limit, setLimit] = useState(few);
  const jobs = useOp("jobs.list", { project: projectId, limit }, { keepPrevious: true });
  const makesJobs = usePages("triggers.list", { project: projectId }).data?.some(({ job }) => job);
  if (!makesJobs && !jobs.data?.items.length) return null;
  return (
    <section aria-label="Recent jobs" className="mt-2 flex flex-col">
      <h2 className="mb-2 font-semibold text-md">Recent jobs</h2>
      {makesJobs && <HandOverNotice />}
      <Loaded query={jobs}>
        {({ items, more }) =>
          items.length > 0 ? (
            <>
              <ul className="card divide-y">
                {items.map((job) => (
                  <JobRow key={job.id} job={job} />
                ))}
              </ul>
              {more && (
                <Button className="mt-3 self-center" onClick={() => setLimit(limit + page)}>
                  Show more
                </Button>
              )}
            </>
          ) : (
            <p className="card px-3.5 py-5 text-center text-muted">
              No jobs yet. Each one waits here for 24 hours, until an agent of yours takes it or you run it here.
            </p>
          )
        }
      </Loaded>
    </section>
  );
}
