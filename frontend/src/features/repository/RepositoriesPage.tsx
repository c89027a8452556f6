import { Flame, Plus } from "lucide-react";
import { useState } from "react";
import { type Onboarded, usePages } from "@/api";
import { Button } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { Page, ShowMore } from "@/ui/Page";
import { Link } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";
import { Empty, Loaded } from "@/ui/States";
import { atCommit, DiskGauge, RepoPill } from "./parts";
import { RepositoryView } from "./RepositoryView";
import { OnboardDialog } from "./SettingsDialogs";

/** The onboarded repositories, or the one whose project has the id. */
export function RepositoriesPage({ id }: { id?: string }) {
  return id ? <RepositoryView key={id} id={id} /> : <Index />;
}

function Index() {
  const pages = usePages("repos.list", {});
  const [onboarding, setOnboarding] = useState(false);
  const onboard = (
    <Button variant="primary" icon={Plus} onClick={() => setOnboarding(true)}>
      Onboard a repository
    </Button>
  );
  return (
    <Page title="Repositories" action={pages.data?.length ? onboard : undefined}>
      <Loaded query={pages}>
        {(repos) =>
          repos.length === 0 ? (
            <Empty icon={Flame} title="Nothing is kept warm" action={onboard}>
              An onboarded repository keeps a worktree checked out and installed, so its next session starts at once.
            </Empty>
          ) : (
            <ul aria-label="Repositories" className="card divide-y">
              {repos.map((repo) => (
                <RepoRow key={repo.id} repo={repo} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <ShowMore pages={pages} />
      {onboarding && <OnboardDialog onClose={() => setOnboarding(false)} />}
    </Page>
  );
}

function RepoRow({ repo }: { repo: Onboarded }) {
  const warm = repo.residents.filter(({ state }) => state === "warm").length;
  const members = repo.warmResidents > 0 ? `${warm} of ${repo.warmResidents} warm` : "no resident";
  return (
    <li className="relative flex items-center gap-3 px-4 py-2.5 hover:bg-selected/40">
      <Flame
        size={15}
        className={cx("shrink-0", repo.state === "warm" ? "fill-green-soft text-green" : "text-muted")}
      />
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2 font-medium">
          <Link to={{ page: "repositories", id: repo.id }} className="truncate after:absolute after:inset-0">
            {repo.repo}
          </Link>
          <RepoPill repo={repo} />
        </p>
        <p className="truncate text-muted text-sm">
          {members} · {atCommit(repo.ref, repo.sha)}
          {repo.reason && " · "}
          <Sentence text={repo.reason ?? ""} />
        </p>
      </div>
      <DiskGauge disk={repo.disk} short={repo.state === "degraded"} className="w-12" />
    </li>
  );
}
