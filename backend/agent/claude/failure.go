package claude

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"switchboard/backend/agent"
)

// trouble gathers the hints that come before a failed result, which itself has only words.
type trouble struct {
	// kind is claude's SDKAssistantMessageError, and detail its finer api_error.
	kind, detail string
	resetsAt     time.Time
	// cutShort is set when the driver interrupted retries that could not succeed.
	cutShort bool
}

func (t *trouble) limited(m message) {
	if t.resetsAt = (time.Time{}); m.RateLimit.Status == "rejected" && m.RateLimit.ResetsAt > 0 {
		t.resetsAt = time.Unix(int64(m.RateLimit.ResetsAt), 0)
	}
}

func (p *process) retrying(m message) {
	t := &p.turn.trouble
	switch {
	case m.UsageLimit.ResetsAt > 0:
		// claude would hold its process for hours.
		t.resetsAt = time.Unix(int64(m.UsageLimit.ResetsAt), 0)
		p.cutShort("rate_limit")
	case m.Error == "authentication_failed":
		// The first retry is the one that has a refreshed token.
		if m.Attempt > 1 {
			p.cutShort(m.Error)
		}
	case m.Attempt > 1:
	case m.ErrorStatus == 0:
		p.notice("Claude's API cannot be reached. Trying again, up to %d times.", m.MaxRetries)
	default:
		p.notice("Claude's API answered with error %d. Trying again, up to %d times.", m.ErrorStatus, m.MaxRetries)
	}
}

func (p *process) cutShort(kind string) {
	p.turn.trouble.kind, p.turn.trouble.cutShort = kind, true
	_ = p.conn.send(object{"subtype": "interrupt"}, func(json.RawMessage, error) {})
}

// explain returns nil for a result that went well. Its subtype is "success" even after an API error.
func (t trouble) explain(result message, redact func(string) string) *agent.Failure {
	if !result.IsError {
		return nil
	}
	diagnostic := func(text string) bool { return strings.HasPrefix(text, "[ede_diagnostic]") }
	said := redact(cmp.Or(result.Result, strings.Join(slices.DeleteFunc(result.Errors, diagnostic), "\n")))
	failure := func(cause agent.Cause, text string) *agent.Failure {
		if said != "" && !t.cutShort {
			text += "\n\n" + said
		}
		return &agent.Failure{Cause: cause, Message: text}
	}
	switch {
	case t.kind == "authentication_failed", t.kind == "oauth_org_not_allowed":
		return failure(agent.CauseSignedOut, "Claude Code is signed out, or its key was refused. Run `claude auth login`.")
	case t.kind == "cloud_credential_error":
		return failure(agent.CauseSignedOut, "Claude Code has no valid credentials for its cloud provider. Sign in to the provider again.")
	case t.kind == "rate_limit":
		f := failure(agent.CauseUsageLimit, "Claude's usage limit has been reached.")
		f.ResetsAt = t.resetsAt
		return f
	case t.detail == "connection_failed":
		return failure(agent.CauseUnreachable, "Claude's API could not be reached. Check the connection.")
	case strings.HasPrefix(said, "No conversation found"):
		return failure(agent.CauseNoRecord, "Claude Code has no record of this conversation.")
	default:
		return &agent.Failure{Cause: agent.CauseOther, Message: cmp.Or(said, "Claude Code stopped before it had finished, and gave no reason.")}
	}
}
