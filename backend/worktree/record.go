package worktree

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

// Our files in git's own folder for a worktree, which go when it goes.
const (
	ownerFile      = "switchboard-owner"
	copiedFile     = "switchboard-copied"
	furnishedFile  = "switchboard-furnished"
	submodulesFile = "switchboard-submodules"
	sealFile       = "switchboard-sealed"
)

type phase string

const (
	// scrap: whatever is at the path is half made or already saved, so it may be deleted.
	scrap phase = "scrap"
	// refilling: the folder was deleted by someone else, and is being filled again from its index.
	refilling phase = "refilling"
	ready     phase = "ready"
	// spare: it is warm, and no session has been in it.
	spare phase = "spare"
	// absent: nothing at the path is ours.
	absent phase = ""
)

// record is what the repository's git folder remembers of a workspace. It is written before the step
// that it announces, which is how a repeated call tells its own leftovers from the user's things.
type record struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Phase  phase  `json:"phase"`
	// Restored is the saved commit that was last brought back, and is out of date since.
	Restored string `json:"restored"`
	// Head is the commit of a spare, and Installed the line that ran in it while what that brought still holds.
	Head      string `json:"head,omitzero"`
	Installed string `json:"installed,omitzero"`
	// Resting sums up what git saw in a spare when it was left to wait.
	Resting string `json:"resting,omitzero"`

	id   string
	repo git.Repo
}

var validID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,100}$`)

func load(repo git.Repo, id string) (*record, error) {
	if !validID.MatchString(id) {
		return nil, fault.New(fault.Invalid, "%q is not the id of a worktree. Run `switchboard worktree list`.", id)
	}
	r := &record{id: id, repo: repo}
	data, err := os.ReadFile(r.file())
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	return r, json.Unmarshal(data, r)
}

func (r *record) file() string { return filepath.Join(r.repo.CommonDir, "switchboard", r.id+".json") }

// mark is the reason of the worktree's lock while it is made, and the first entry of its branch's reflog.
func (r *record) mark() string { return "switchboard: made for " + r.id }

func (r *record) checkout() git.Repo { return git.Repo{Dir: r.Path, CommonDir: r.repo.CommonDir} }

func (r *record) enter(p phase) error {
	r.Phase = p
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.file()), 0o750); err != nil {
		return err
	}
	file, err := os.Create(r.file() + ".new")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), r.file())
}

// linked reports whether the folder is a linked worktree of the repository.
func (r *record) linked() bool {
	admin := adminDir(r.Path)
	return admin != "" && r.owns(admin) && sameFolder(filepath.Dir(admin), filepath.Join(r.repo.CommonDir, "worktrees"))
}

func (r *record) owns(admin string) bool {
	return readLine(filepath.Join(admin, "locked")) == r.mark() ||
		readLine(filepath.Join(admin, ownerFile)) == r.id && pointer(admin, readLine(filepath.Join(admin, "gitdir"))) == filepath.Join(r.Path, ".git")
}

// occupied reports whether the folder holds what this workspace may not delete or write over.
func (r *record) occupied() bool {
	if r.Phase == absent || r.Phase == ready {
		return !vacant(r.Path) && !r.linked()
	}
	// The path of an attempt that failed may have been given to another checkout since.
	return !r.linked() && exists(filepath.Join(cmp.Or(adminDir(r.Path), filepath.Join(r.Path, ".git")), "HEAD"))
}

// admins finds git's own folders for the worktree, also when the worktree is gone. `git worktree prune`
// would find the user's too, such as one on a disk that is not plugged in.
func (r *record) admins() []string {
	parent := filepath.Join(r.repo.CommonDir, "worktrees")
	entries, _ := os.ReadDir(parent)
	var found []string
	for _, entry := range entries {
		if admin := filepath.Join(parent, entry.Name()); r.owns(admin) {
			found = append(found, admin)
		}
	}
	return found
}

// adminDir returns the git folder that dir's .git file points to, or "".
func adminDir(dir string) string {
	target, ok := strings.CutPrefix(readLine(filepath.Join(dir, ".git")), "gitdir: ")
	if !ok {
		return ""
	}
	return pointer(dir, target)
}

func pointer(from, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(from, target)
}

func readLine(file string) string {
	data, _ := os.ReadFile(file)
	return strings.TrimRight(string(data), "\r\n")
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func vacant(dir string) bool {
	entries, err := os.ReadDir(dir)
	return !exists(dir) || err == nil && len(entries) == 0
}
