package slack

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/connectors"
)

// self is who the app is in its workspace.
type self struct {
	team, user, bot string
	now             time.Time // by Slack's clock, which stamps the messages
	scopes          string
}

func (a *App) whoami(ctx context.Context) (self, error) {
	r, err := a.api.AuthTestContext(ctx)
	if err != nil {
		return self{}, a.explain("sign in to Slack", err)
	}
	if r.TeamID == "" || r.UserID == "" {
		return self{}, fmt.Errorf("sign in to Slack: %s does not answer as Slack does", a.base)
	}
	now, err := http.ParseTime(r.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return self{team: r.TeamID, user: r.UserID, bot: r.BotID, now: now, scopes: r.Header.Get("X-OAuth-Scopes")}, nil
}

func (s self) wrote(m slack.Msg) bool {
	return m.User == s.user || m.BotID != "" && m.BotID == s.bot
}

// vouches reports whether u is a full member of the app's own workspace.
// Anyone else's address is only what another workspace says it is.
func (s self) vouches(u *slack.User) bool {
	ours := u.TeamID == s.team || slices.Contains(u.Enterprise.Teams, s.team)
	guest := u.IsRestricted || u.IsUltraRestricted
	return ours && !guest && !u.IsStranger && !u.Deleted && !isBot(u) && u.Profile.Email != ""
}

func isBot(u *slack.User) bool { return u.IsBot || u.ID == "USLACKBOT" }

// user looks a person up afresh, so that a deactivation counts at once. One
// whom Slack will not describe comes back with no address.
func (a *App) user(ctx context.Context, id string) (*slack.User, error) {
	u, err := a.api.GetUserInfoContext(ctx, id)
	if code(err) == "user_not_found" || code(err) == "user_not_visible" {
		return &slack.User{ID: id}, nil
	}
	return u, a.explain("look up Slack user "+id, err)
}

// member finds the full member who has this address.
func (a *App) member(ctx context.Context, address string) (*slack.User, error) {
	me, err := a.whoami(ctx)
	if err != nil {
		return nil, unsent(err)
	}
	u, err := a.api.GetUserByEmailContext(ctx, address)
	switch {
	case code(err) == "users_not_found":
		return nil, fmt.Errorf("%w: nobody in the Slack workspace has the address %q: invite them, or use the address in their profile", connectors.ErrRefused, address)
	case err != nil:
		return nil, unsent(a.explain("look up "+address+" in Slack", err))
	case !me.vouches(u):
		return nil, fmt.Errorf("%w: %q is not a full member of the Slack workspace: make them one, or reach them another way", connectors.ErrRefused, address)
	}
	return u, nil
}

// Reaches returns nil if a full member of the workspace has this address.
func (a *App) Reaches(ctx context.Context, address string) error {
	_, err := a.member(ctx, address)
	return err
}
