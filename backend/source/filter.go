package source

// Filter is what a trigger looks for. Exactly the part that belongs to Kind is set.
type Filter struct {
	Kind   Kind          `json:"kind"`
	CI     *CIFilter     `json:"ci,omitzero"`
	Issues *IssuesFilter `json:"issues,omitzero"`
}

// CIFilter picks failed workflow runs.
type CIFilter struct {
	// Branch is empty for the repository's default branch.
	Branch string `json:"branch"`
	// Workflows holds names or file names, in any letter case. Empty means all.
	Workflows []string `json:"workflows"`
	// Cancelled also counts cancelled runs, which is how a job that hangs ends.
	Cancelled bool `json:"cancelled"`
}

// Me stands for the account that gh is signed in with.
const Me = "me"

// IssuesFilter picks open issues. At least one of Label and Assignee is set.
type IssuesFilter struct {
	Label string `json:"label"`
	// Assignee is Me, a login or empty.
	Assignee string `json:"assignee"`
	// Anyone turns Only from collaborators off.
	Anyone bool `json:"anyone"`
}
