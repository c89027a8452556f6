package source

// CardFilter picks cards that move to a status, or that get a label. Exactly one of Status and Label is set.
type CardFilter struct {
	// Board is OWNER/NUMBER, and goes with Status.
	Board  string `json:"board,omitzero"`
	Status string `json:"status,omitzero"`
	// StatusID is GitHub's, and outlasts a change of the status's name. It is filled in when the trigger is saved.
	StatusID string `json:"statusId,omitzero"`
	Label    string `json:"label,omitzero"`
	// Mine is Cards assigned to me.
	Mine bool `json:"mine"`
	// Anyone turns Only from collaborators off.
	Anyone bool `json:"anyone"`
}

// CommentFilter picks the user's own comments that say "/claude NAME".
type CommentFilter struct {
	// Name is always the trigger's own.
	Name string `json:"name"`
	// Mine is Cards assigned to me.
	Mine bool `json:"mine"`
	// Anyone turns Only from collaborators off.
	Anyone bool `json:"anyone"`
}
