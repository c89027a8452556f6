package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"switchboard/backend/fault"
)

// Repo is a checkout of a repository.
type Repo struct {
	// Dir is the top folder, with symbolic links resolved.
	Dir string
	// CommonDir is the git folder that all worktrees of the repository share.
	CommonDir string
}

// Open finds the checkout that holds folder. A folder that is in none, in a bare repository or in one
// without commits is a fault.Invalid; one that does not exist is a fault.NotFound.
func Open(ctx context.Context, folder string) (Repo, error) {
	// One path for each call, since a folder's name may hold a line break.
	top, err := Run(ctx, folder, "rev-parse", "--show-toplevel")
	switch {
	case Said(err, "not a git repository"):
		return Repo{}, fault.New(fault.Invalid, "%s is not in a git repository. Pick a folder that you cloned from GitHub.", folder)
	case Said(err, "must be run in a work tree", "bare repository"):
		return Repo{}, fault.New(fault.Invalid, "%s is a bare repository or git's own folder, with no files to work on. Pick a checkout.", folder)
	case Said(err, "dubious ownership"):
		return Repo{}, fault.New(fault.NeedsUser, "%s belongs to another user, so git refuses it. Run `git status` there to see how to trust it.", folder)
	case err != nil:
		return Repo{}, err
	}
	common, err := Run(ctx, top, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return Repo{}, err
	}
	// An older git repeats the option that it does not know.
	if !filepath.IsAbs(common) {
		return Repo{}, fault.New(fault.NeedsUser, "This git is too old. Install a current one from https://git-scm.com/downloads.")
	}
	anyCommit, err := Run(ctx, top, "rev-list", "-n1", "--ignore-missing", "HEAD", "--branches", "--remotes", "--")
	if err != nil {
		return Repo{}, err
	}
	if anyCommit == "" {
		return Repo{}, fault.New(fault.Invalid, "%s has no commits yet. Make a first commit and push it.", top)
	}
	return Repo{Dir: filepath.Clean(top), CommonDir: filepath.Clean(common)}, nil
}

// Remote is a remote as it is configured, before any insteadOf rewriting.
type Remote struct {
	Name string
	URL  string
	// Resolved is what `gh repo set-default` stored: "base", "OWNER/REPO" or nothing.
	Resolved string
}

// Remotes lists the remotes that have a URL, in the order of the configuration.
func (r Repo) Remotes(ctx context.Context) ([]Remote, error) {
	out, err := Run(ctx, r.Dir, "config", "-z", "--get-regexp", `^remote\..*\.(url|gh-resolved)$`)
	if err != nil && !SaidNo(err) {
		return nil, err
	}
	var remotes []Remote
	resolved := map[string]string{}
	for _, record := range Split(out) {
		key, value, _ := strings.Cut(strings.TrimPrefix(record, "remote."), "\n")
		name, isURL := strings.CutSuffix(key, ".url")
		if !isURL {
			resolved[strings.TrimSuffix(key, ".gh-resolved")] = value
		} else if !slices.ContainsFunc(remotes, func(r Remote) bool { return r.Name == name }) {
			remotes = append(remotes, Remote{Name: name, URL: value})
		}
	}
	for i := range remotes {
		remotes[i].Resolved = resolved[remotes[i].Name]
	}
	return remotes, nil
}

// Branch returns the branch that is checked out, or "" when HEAD is detached.
func (r Repo) Branch(ctx context.Context) (string, error) {
	return r.target(ctx, "HEAD", "refs/heads/")
}

// DefaultBranch returns the remote's default branch as the clone last heard of it, or "".
func (r Repo) DefaultBranch(ctx context.Context, remote string) (string, error) {
	prefix := "refs/remotes/" + remote + "/"
	return r.target(ctx, prefix+"HEAD", prefix)
}

func (r Repo) target(ctx context.Context, symbolic, prefix string) (string, error) {
	ref, err := Run(ctx, r.Dir, "symbolic-ref", "-q", symbolic)
	if SaidNo(err) {
		return "", nil
	}
	return strings.TrimPrefix(ref, prefix), err
}

// Resolve returns the object that a revision such as "HEAD" names, or "" if there is none.
func (r Repo) Resolve(ctx context.Context, revision string) (string, error) {
	sha, err := Run(ctx, r.Dir, "rev-parse", "-q", "--verify", "--end-of-options", revision)
	if SaidNo(err) {
		return "", nil
	}
	return sha, err
}

// Dirty reports whether anything is uncommitted, untracked files included.
func (r Repo) Dirty(ctx context.Context) (bool, error) {
	out, err := Command{Dir: r.Dir, Args: []string{"status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"}, Limit: 1}.Output(ctx)
	return out != "", err
}

// CheckBranch returns a fault.Invalid unless a branch can have that name.
func (r Repo) CheckBranch(ctx context.Context, name string) error {
	if !strings.ContainsRune(name, 0) {
		if _, err := Run(ctx, r.Dir, "check-ref-format", "refs/heads/"+name); !SaidNo(err) {
			return err
		}
	}
	return fault.New(fault.Invalid, "%q cannot be the name of a branch. Check its spelling.", name)
}
