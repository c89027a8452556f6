package github

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"switchboard/backend/fault"
)

// objection is GraphQL's way to refuse. Callers turn it into a fault that says what was asked.
type objection struct {
	Type, Message string
	Extensions    struct{ Code string }
}

func (o *objection) Error() string {
	return strings.TrimRight(strings.Join(strings.Fields(o.Message), " "), ".")
}

// graphQL decodes an answer's data, of which an objection may leave a part. A mutation waits its turn as a write.
func (c *Client) graphQL(ctx context.Context, document string, variables map[string]any, data any) error {
	// On an Enterprise Server, /api/graphql is beside /api/v3. Elsewhere there is no folder to leave.
	const address = "../graphql"
	body, err := json.Marshal(map[string]any{"query": document, "variables": variables})
	if err != nil {
		return err
	}
	answer := struct {
		Data   any
		Errors []*objection
	}{Data: data}
	if strings.HasPrefix(document, "mutation") {
		err = c.write(ctx, http.MethodPost, address, json.RawMessage(body), &answer)
	} else {
		_, err = c.call(ctx, request{method: http.MethodPost, address: address, body: body}, &answer)
	}
	if err != nil || len(answer.Errors) == 0 || answer.Errors[0] == nil {
		return err
	}
	switch first := answer.Errors[0]; {
	case strings.HasPrefix(first.Type, "RATE_LIMIT"):
		return c.paused(c.meter.pauseForGraphQL(c.wallTime()))
	case first.Type == "" && first.Extensions.Code == "", first.Type == "INTERNAL", first.Type == "SERVICE_UNAVAILABLE":
		return fault.New(fault.Unavailable, "%s is having trouble (%s). Try again in a minute.", c.host, first)
	default:
		return first
	}
}
