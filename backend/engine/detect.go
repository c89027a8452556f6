package engine

import (
	"context"
	"os"
	"time"

	"switchboard/backend/engine/pool"
	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/worktree"
)

// detectPatience bounds the only transfer that the reply to onboarding waits for.
const detectPatience = 10 * time.Second

// detection is what one look at a ref found.
type detection struct {
	project.Detection
	// missing is set if there is no such ref.
	missing error
	warning string
}

func (e *Engine) detect(ctx context.Context, p project.Project, ref string) (found detection) {
	root, err := e.rootFiles(ctx, p, ref)
	if fault.Is(err, fault.NotFound) {
		found.missing = pool.RefFault(err, p.Repo, ref)
		root, err = e.rootFiles(ctx, p, p.DefaultBranch)
	}
	var understood bool
	if found.Detection, understood = project.Detect(root); err == nil && !understood {
		err = fault.New(fault.Invalid, "Its package.json is not valid JSON.")
	}
	if err != nil {
		found.Detection, found.warning = project.Undetected(), "The commands could not be detected, so npm defaults were saved. "+err.Error()
	}
	return found
}

func (e *Engine) rootFiles(ctx context.Context, p project.Project, ref string) (root map[string]string, err error) {
	limited, cancel := context.WithTimeout(ctx, detectPatience)
	defer cancel()
	defer func() {
		if err != nil && limited.Err() != nil {
			err = fault.New(fault.Unavailable, "Reading %s took too long.", p.Repo)
		}
	}()
	if _, absent := os.Stat(p.Path); p.CloneFrom != "" && absent != nil {
		return worktree.PeekRoot(limited, p.CloneFrom, ref)
	}
	repo, err := e.keeper.Open(limited, &p)
	if err != nil {
		return nil, err
	}
	sha, err := worktree.Fetch(limited, repo, p.Remote, ref)
	if err != nil {
		// What was last heard of the branch is a better guess than npm's defaults.
		if sha, _ = repo.Resolve(ctx, "refs/remotes/"+p.Remote+"/"+ref); sha == "" || fault.Is(err, fault.NotFound) {
			return nil, err
		}
	}
	return worktree.Root(ctx, repo.Dir, sha)
}
