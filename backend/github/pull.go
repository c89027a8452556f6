package github

import "fmt"

// PullStatus is how a pull request stands.
type PullStatus struct {
	Number int    `json:"number"`
	State  string `json:"state"`
	Merged bool   `json:"merged"`
	Head   struct {
		Branch string `json:"ref"`
		Commit string `json:"sha"`
		// Repo has no ID once a fork has been deleted.
		Repo Repository `json:"repo"`
	} `json:"head"`
	Base struct {
		Branch string `json:"ref"`
	} `json:"base"`
}

// PullPath is the address of a pull request.
func PullPath(repo string, number int) string {
	return fmt.Sprintf("%s/pulls/%d", RepoPath(repo), number)
}
