package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/engine/keeper"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/receipt"
	"switchboard/backend/rule"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/worktree"
)

// push is the Push step: the receipt, the user's word, and then the pull request. It returns when it has asked
// something, and comes here again with the answer in the pass. Every part can be repeated.
func (r *run) push(ctx context.Context, place *keeper.Place, current pipeline.Run) error {
	changes, err := worktree.Changes(ctx, place.Path, place.BaseSHA)
	if err != nil {
		return err
	}
	if changes.FileCount == 0 {
		return r.pushed("Nothing was changed, so there is nothing to push.")
	}
	tree, err := worktree.Tree(ctx, place.Path)
	if err != nil {
		return err
	}
	doubt, asked, err := r.prove(ctx, place, tree, &current)
	if asked || err != nil {
		return err
	}
	switch end, err := r.Keeper.PullEnded(ctx, place); {
	case err != nil:
		return err
	case end != "":
		doubt = strings.TrimSpace(fmt.Sprintf("Pull request #%d was %s, so this opens a new one. %s", place.PullNumber, end, doubt))
	}
	words, err := r.confirm(tree, doubt)
	if words == nil {
		return err
	}
	r.caption("pushing")
	publisher, err := r.Keeper.Publisher(ctx, place)
	if err != nil {
		return err
	}
	pull, err := publisher.Propose(ctx, *words)
	if err != nil {
		return err
	}
	return r.pushed(fmt.Sprintf("Pushed. Pull request #%d is open.%s", pull.Number, publisher.Note))
}

func (r *run) pushed(what string) error {
	_, err := r.editRun(func(tx *store.Tx, _ session.Session, current *pipeline.Run) error {
		current.Succeed(what, tx.Now)
		return tx.Say(r.id, session.MessageNotice, what)
	})
	return err
}

// prove gives the pass a receipt for the files as they are now, if the project has tests. doubt says why
// the work may not be published without the user, if it may not.
func (r *run) prove(ctx context.Context, place *keeper.Place, tree string, current *pipeline.Run) (doubt string, asked bool, err error) {
	commands := place.Project.Resolve()
	test, unapproved := commands.Line(project.Test)
	switch {
	case unapproved != nil:
		return unapproved.Error(), false, nil
	case test == "":
		return "", false, nil
	case current.Pass().Tests == pipeline.TestsDeclined:
		return "The tests were not run.", false, nil
	}
	if proof := current.Pass().Receipt; proof == nil || proof.Tree != tree || proof.Command != test {
		if asked, err = r.askForTests(place, test); asked || err != nil {
			return "", asked, err
		}
		r.caption("running the tests before and after")
		proof, err := receipt.Make(ctx, receipt.Subject{
			Repo: place.Repo, Base: place.BaseSHA, Tree: tree, Scratch: place.Scratch(), Install: commands.Commands.Install, Test: test,
		})
		if err != nil {
			return "", false, err
		}
		*current, err = r.editRun(func(tx *store.Tx, _ session.Session, current *pipeline.Run) error {
			pass := current.Pass()
			if pass.Words != nil && pass.Receipt != nil {
				pass.Words.Body = strings.Replace(pass.Words.Body, pass.Receipt.Summary(), proof.Summary(), 1)
			}
			// What the user agreed to was shown with another receipt.
			pass.Receipt, pass.Cleared = &proof, false
			return tx.SaveMessage(&session.Message{SessionID: r.id, Kind: session.MessageReceipt, Text: "Tests: " + string(proof.Verdict), Extra: session.Extra{Receipt: &proof}})
		})
		if err != nil {
			return "", false, err
		}
	}
	return current.Pass().Receipt.Doubt(), false, nil
}

// askForTests asks unless the user has already said yes: for this Push, or by a rule that would let the agent
// run the same command.
func (r *run) askForTests(place *keeper.Place, line string) (asked bool, err error) {
	ask := agent.Ask{
		Kind: agent.AskTests, Dir: place.Scratch(), Call: agent.Call{Tool: "Bash", Kind: agent.CallRun, Target: line},
		Reason: "Switchboard runs the tests before and after the change, in fresh checkouts with the project's install. That runs code which the agent has edited.",
	}
	if exact := (rule.Rule{Tool: "Bash", Content: line}).String(); rule.Validate(exact) == nil {
		ask.Rules = []string{exact}
	}
	_, err = r.editRun(func(tx *store.Tx, s session.Session, current *pipeline.Run) error {
		rules, err := RulesOf(tx.Queries, s)
		if asked = current.Pass().Tests != pipeline.TestsAllowed && !Covered(rules, ask); !asked || err != nil {
			return err
		}
		return askUser(tx, s, ask)
	})
	return asked, err
}

// Covered reports whether rules settle a request.
func Covered(rules []string, ask agent.Ask) bool {
	if ask.Kind == agent.AskTests {
		// Here it is we who run the line, so a rule that is the very line covers it however it is put together.
		if len(ask.Rules) == 1 && slices.Contains(rules, ask.Rules[0]) {
			return true
		}
		ask.Kind = agent.AskPermission
	}
	return rule.Covers(rules, ask)
}

// confirm returns the words to publish with if the user has agreed to these very files, or the run may go on
// by itself. Otherwise it asks.
func (r *run) confirm(tree, doubt string) (words *agent.Proposal, err error) {
	_, err = r.editRun(func(tx *store.Tx, s session.Session, current *pipeline.Run) (err error) {
		pass := current.Pass()
		if pass.Words != nil && pass.Cleared && pass.Shown == tree {
			words = pass.Words
			return nil
		}
		proposal, automatic := pass.Words, current.Leave.AutoPush && doubt == "" && pass.Shown == ""
		if proposal != nil {
			doubt = strings.TrimSpace("The files have changed since they were shown. " + doubt)
		} else if proposal, err = propose(tx.Queries, s, current, automatic); err != nil {
			return err
		}
		if automatic {
			words = proposal
			return nil
		}
		pass.Shown, pass.Cleared = tree, false
		return askUser(tx, s, agent.Ask{Kind: agent.AskPush, Call: agent.Call{Kind: agent.CallOther, Target: s.Branch}, Reason: doubt, Proposal: proposal})
	})
	if err != nil {
		return nil, err
	}
	return words, nil
}

func propose(q store.Queries, s session.Session, current *pipeline.Run, unseen bool) (*agent.Proposal, error) {
	proposal, err := keeper.Suggest(q, s)
	parts := []string{proposal.Body}
	if proof := current.Pass().Receipt; proof != nil {
		parts = append(parts, proof.Summary())
	}
	// An agent's report can quote any output, so it is offered only where the user reads it first.
	if work := current.WorkStep(); !unseen && work >= 0 {
		parts = append([]string{current.Result(work)}, parts...)
	}
	proposal.Body = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
	return &proposal, err
}
