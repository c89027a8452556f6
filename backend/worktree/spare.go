package worktree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/manifest"
	"switchboard/backend/proc"
)

// A spare is a worktree on no branch that waits for a session. MakeSpare checks it out, Seal declares it
// warm, and Ensure with the same id makes it a session's, where it is and for good.

// ErrStale says that a spare cannot be brought to a commit with what is installed in it.
var ErrStale = errors.New("the spare has to be made again")

// MakeSpare checks a commit out at spec's path.
func MakeSpare(ctx context.Context, repo git.Repo, spec Spec) error {
	return withRecord(ctx, repo, spec.ID, func(r *record) (err error) {
		if r.Path, err = realPath(spec.Path); err != nil {
			return err
		}
		if r.Phase != absent || r.occupied() {
			return r.foreign()
		}
		r.Head = spec.SHA
		if err := r.enter(scrap); err != nil {
			return err
		}
		// Sessions wait for this lock too, so it is not held at low priority.
		if err := locked(ctx, "admin", repo.CommonDir, func() error { return r.add(proc.Background(ctx, false), spec.SHA) }); err != nil {
			return err
		}
		return r.complete(ctx, snapshot{})
	})
}

// Seal declares a spare warm, with the line that was installed in it. It takes out the files that Furnish
// copied, so that the session gets them as they are by then.
func Seal(ctx context.Context, repo git.Repo, id, installed string) error {
	return withRecord(ctx, repo, id, func(r *record) error {
		if !r.linked() {
			return r.foreign()
		}
		admin := adminDir(r.Path)
		root, err := os.OpenRoot(r.Path)
		if err != nil {
			return err
		}
		defer func() { _ = root.Close() }()
		for _, name := range git.Split(readLine(filepath.Join(admin, copiedFile))) {
			err = errors.Join(err, root.RemoveAll(name))
		}
		err = errors.Join(err, os.RemoveAll(filepath.Join(admin, copiedFile)), os.RemoveAll(filepath.Join(admin, furnishedFile)))
		if err := errors.Join(err, r.settle(ctx)); err != nil {
			return err
		}
		r.Installed = installed
		return r.rest(ctx)
	})
}

// settle writes the index in a later second than the files. git cannot trust the times of files that are as
// new as the index, and would read every one of them again when a session takes the worktree.
func (r *record) settle(ctx context.Context) error {
	// Up to some hundreds of files, reading them costs less than anybody notices.
	const small = 64 << 10
	if index, err := os.Stat(filepath.Join(adminDir(r.Path), "index")); err == nil && index.Size() > small {
		select {
		case <-time.After(min(time.Until(index.ModTime().Truncate(time.Second)), 0) + 1050*time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return r.slow(ctx, "update-index", "-q", "--ignore-submodules", "--refresh", "--force-write-index")
}

// rest notes what is at the top of the folder, for Intact, and how git sees it, for untouched.
func (r *record) rest(ctx context.Context) (err error) {
	if r.Resting, err = status(ctx, r.Path); err != nil {
		return err
	}
	entries, err := os.ReadDir(r.Path)
	if err != nil {
		return err
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	if err := r.list(names); err != nil {
		return err
	}
	return r.enter(spare)
}

// status sums up a worktree's commit, and which files differ from it.
func status(ctx context.Context, dir string) (string, error) {
	out, err := git.Run(ctx, dir, "status", "--porcelain=v2", "--branch", "--untracked-files=normal", "--ignore-submodules=none")
	return fmt.Sprintf("%x", sha256.Sum256([]byte(out))), err
}

// untouched is ErrStale if somebody has worked in a spare, which would pass for the next session's work.
func untouched(ctx context.Context, dir, resting string) error {
	now, err := status(ctx, dir)
	if err == nil && now != resting {
		return ErrStale
	}
	return err
}

// Untouched reports whether a spare is as it was left. It looks at every file, so a start asks while it waits for its fetch.
func Untouched(ctx context.Context, repo git.Repo, id string) bool {
	return withRecord(ctx, repo, id, func(r *record) error {
		if r.Phase != spare || !r.linked() {
			return ErrStale
		}
		return untouched(ctx, r.Path, r.Resting)
	}) == nil
}

func (r *record) list(names []string) error {
	return os.WriteFile(filepath.Join(adminDir(r.Path), sealFile), []byte(git.Join(names)), 0o600)
}

// Intact reports whether a sealed spare is still there, with everything at its top. It runs no git.
func Intact(dir string) bool {
	admin := adminDir(dir)
	if admin == "" {
		return false
	}
	names, err := os.ReadFile(filepath.Join(admin, sealFile))
	return err == nil && !slices.ContainsFunc(git.Split(string(names)), func(name string) bool { return !exists(filepath.Join(dir, name)) })
}

// MoveSpare brings a spare to a commit, unless a session has it by now. It is ErrStale if that needs an install.
func MoveSpare(ctx context.Context, repo git.Repo, id, sha string) error {
	return withRecord(ctx, repo, id, func(r *record) error {
		if r.Phase == ready {
			return nil
		}
		if r.Phase != spare || !Intact(r.Path) {
			return ErrStale
		}
		if err := untouched(ctx, r.Path, r.Resting); err != nil {
			return err
		}
		way, err := r.wayTo(ctx, sha)
		if err != nil || way.install || way.submodules {
			return errors.Join(ErrStale, err)
		}
		if err := errors.Join(r.enter(scrap), r.list(nil)); err != nil {
			return err
		}
		if err := r.move(ctx, sha, way); err != nil {
			return err
		}
		if _, err := git.Run(ctx, r.Path, "update-ref", "--no-deref", "HEAD", sha); err != nil {
			return err
		}
		return r.rest(ctx)
	})
}

// way is what changes between a spare's commit and another, apart from plain files.
type way struct {
	install, submodules bool
	// dropped has the submodules that the other commit lacks.
	dropped []string
}

func (r *record) wayTo(ctx context.Context, sha string) (w way, err error) {
	if sha == r.Head {
		return w, nil
	}
	out, err := git.Command{Dir: r.Path, Args: []string{"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", r.Head, sha, "--"}}.Output(ctx)
	var declared bool
	// Each is ":MODE MODE OBJECT OBJECT STATUS" and a path.
	for records := git.Split(out); len(records) >= 2; records = records[2:] {
		const link = "160000"
		words, name := strings.Fields(records[0]), records[1]
		w.install, declared = w.install || manifest.IsLock(name), declared || manifest.Is(name)
		w.submodules = w.submodules || words[0] == ":"+link || words[1] == link || name == ".gitmodules"
		if words[0] == ":"+link && words[1] != link {
			w.dropped = append(w.dropped, name)
		}
	}
	if declared && !w.install && err == nil {
		out, err = git.Run(ctx, r.Path, "ls-tree", "-z", "--name-only", sha)
		w.install = !slices.ContainsFunc(git.Split(out), manifest.IsLock)
	}
	return w, err
}

// move writes only the files that differ. It fails if the install has changed one of those.
func (r *record) move(ctx context.Context, sha string, w way) (err error) {
	if sha == r.Head {
		return nil
	}
	for _, name := range w.dropped {
		err = errors.Join(err, removeAll(filepath.Join(r.Path, name)))
	}
	if w.submodules {
		err = errors.Join(err, os.RemoveAll(filepath.Join(adminDir(r.Path), submodulesFile)))
	}
	if w.install {
		r.Installed = ""
	}
	if err == nil {
		err = r.slow(ctx, "read-tree", "-m", "-u", r.Head, sha)
	}
	r.Head = sha
	return err
}

// adopt puts a spare on a branch of its own at spec's commit. Until it has, the folder is scrap, so a failure
// or a crash on the way ends in a worktree that is made afresh.
func (r *record) adopt(ctx context.Context, spec Spec) error {
	if r.Phase = scrap; !r.linked() || !Intact(r.Path) {
		return ErrStale
	}
	if !spec.Untouched {
		if err := untouched(ctx, r.Path, r.Resting); err != nil {
			return err
		}
	}
	if err := r.enter(scrap); err != nil {
		return err
	}
	// A session waits for this, so the files are moved while the branch is made. Each has its own copy of the record.
	files, moved := *r, make(chan error, 1)
	go func() {
		way, err := files.wayTo(ctx, spec.SHA)
		if err == nil {
			err = files.move(ctx, spec.SHA, way)
		}
		moved <- err
	}()
	err := locked(ctx, "admin", r.repo.CommonDir, func() error { return r.claimBranch(ctx, spec, snapshot{}) })
	if err := errors.Join(err, <-moved); err != nil {
		return err
	}
	r.Head, r.Installed = files.Head, files.Installed
	if err := r.attach(ctx, snapshot{}); err != nil {
		return err
	}
	return r.enter(ready)
}

// Installed returns the install line that ran in a worktree while it was a spare, if what it brought still holds.
func Installed(repo git.Repo, id string) string {
	if r, err := load(repo, id); err == nil {
		return r.Installed
	}
	return ""
}

// Discard deletes a spare, whole or half made. It writes nothing first, so it works on a full disk. repo is
// the zero one if the project's folder is gone.
func Discard(ctx context.Context, repo git.Repo, id, path string) error {
	if repo.CommonDir == "" {
		return removeAll(path)
	}
	return withRecord(ctx, repo, id, func(r *record) error {
		switch r.Phase {
		case ready, refilling:
			return fault.New(fault.Conflict, "%s is a session's worktree, so it stays.", r.Path)
		case absent:
			r.Path = path
		case scrap, spare:
		}
		if err := r.erase(ctx); err != nil {
			return err
		}
		return errors.Join(os.RemoveAll(r.file()), os.RemoveAll(r.file()+".new"))
	})
}
