package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
)

const errOutsider = cases.Refusal("only a full member of this workspace, with an email address in their profile, can do that")

// An interaction is a click or a submitted form.
type interaction struct {
	Type      slack.InteractionType
	User      struct{ ID string }
	TriggerID string `json:"trigger_id"`
	Container slack.Container
	Actions   []struct {
		ID    string `json:"action_id"`
		Value string
	}
	State inputs
	View  struct {
		Origin string `json:"private_metadata"`
		State  inputs
		Blocks []formBlock
	}
}

func (l *listener) interact(ctx context.Context, payload json.RawMessage, ack acknowledge) {
	var i interaction
	if err := json.Unmarshal(payload, &i); err != nil {
		// Left unacknowledged, it shows to the person as having failed.
		l.in.Note("a Slack click could not be read: " + err.Error())
		return
	}
	switch {
	case i.Type == slack.InteractionTypeBlockActions && len(i.Actions) == 1:
		l.click(ctx, i, ack)
	case i.Type == slack.InteractionTypeViewSubmission:
		l.submit(ctx, i, ack)
	default:
		ack(nil)
	}
}

// inTime returns an acknowledge that counts once, and that is called with late
// if the pod has not answered while Slack still waits.
func (l *listener) inTime(ack acknowledge, late any) func(payload any) (first bool) {
	var once sync.Once
	timer := time.AfterFunc(l.app.pace.ack, func() { once.Do(func() { ack(late) }) })
	return func(payload any) (first bool) {
		timer.Stop()
		once.Do(func() { first = true; ack(payload) })
		return first
	}
}

func (l *listener) click(ctx context.Context, i interaction, ack acknowledge) {
	button := i.Actions[0]
	from := origin{Token: button.Value, Channel: i.Container.ChannelID}
	if i.Container.ThreadTs != i.Container.MessageTs {
		from.Thread = i.Container.ThreadTs
	}
	if word, ok := strings.CutPrefix(button.ID, decidePrefix); ok && word != "" {
		done := l.inTime(ack, nil)
		said, err := l.act(ctx, i.User.ID, connectors.Action{Token: from.Token, Word: cases.Word(word), Note: i.State.text(noteBlock)})
		done(nil)
		l.tell(ctx, from, i.User.ID, l.words(said, err))
		return
	}
	ack(nil)
	if button.ID == answerAction {
		if err := l.openForm(ctx, i, from); err != nil {
			l.tell(ctx, from, i.User.ID, l.words("", err))
		}
	}
}

// address is the address that Slack vouches for, of whoever acted.
func (l *listener) address(ctx context.Context, user string) (string, error) {
	u, err := l.app.user(ctx, user)
	if err != nil {
		return "", err
	}
	if !l.me.vouches(u) {
		return "", errOutsider
	}
	return u.Profile.Email, nil
}

func (l *listener) act(ctx context.Context, user string, a connectors.Action) (said string, err error) {
	if a.From, err = l.address(ctx, user); err != nil {
		return "", err
	}
	return l.in.Act(ctx, a)
}

// words says how an action went. What is not fit to show goes to the log.
func (l *listener) words(said string, err error) string {
	if refusal, ok := errors.AsType[cases.Refusal](err); ok {
		return capital(string(refusal))
	}
	if err != nil {
		l.in.Note("a Slack click or form failed: " + err.Error())
		return "That did not work, and nothing was recorded. Please try again."
	}
	return cmp.Or(said, "Recorded.")
}

// tell shows text to one person, beside the card that they acted on.
func (l *listener) tell(ctx context.Context, at origin, user, text string) {
	options := inert(text, sections(clip(text, maxSection)))
	if at.Thread != "" {
		options = append(options, slack.MsgOptionTS(at.Thread))
	}
	err := patiently(ctx, func() error {
		_, err := l.app.api.PostEphemeralContext(ctx, at.Channel, user, options...)
		return err
	})
	if err != nil && ctx.Err() == nil {
		l.in.Note(l.app.explain("tell Slack user "+user+" how their click went", err).Error())
	}
}
