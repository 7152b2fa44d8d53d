package slack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"github.com/slack-go/slack/socketmode"

	"github.com/podwright/podwright/connectors"
)

// ErrListened is wrapped by the Check that finds exactly one other connection
// to the app, which may be the pod's own daemon. More than one is another error.
var ErrListened = errors.New("something else is listening on this Slack app")

// Probe tries both tokens, the scopes, and whether the app has another listener.
func (a *App) Probe(ctx context.Context) []connectors.Check {
	var checks []connectors.Check
	add := func(what string, err error, remedy string) {
		if err == nil {
			remedy = ""
		}
		checks = append(checks, connectors.Check{What: what, Err: err, Remedy: remedy})
	}
	me, err := a.whoami(ctx)
	add("bot token", err, a.tokenRemedy(err, "BOT_TOKEN", "the token on the app's OAuth & Permissions page"))
	if err == nil {
		add("scopes", missingScopes(me.scopes), "add them on the app's OAuth & Permissions page, and install the app again")
	}
	connections, err := a.connections(ctx)
	add("app token", err, a.tokenRemedy(err, "APP_TOKEN", "an app-level token with connections:write, and turn Socket Mode on"))
	if err == nil {
		add("no other listener", listened(connections-1), "stop the other program, or give this pod a Slack app of its own")
	}
	return checks
}

func (a *App) tokenRemedy(err error, suffix, value string) string {
	if code(err) == "" {
		return "see that this machine can reach " + a.base.Host + ", and try again"
	}
	return "set " + connectors.Variable(a.name, suffix) + " to " + value
}

func missingScopes(header string) error {
	granted := strings.Split(strings.ReplaceAll(header, " ", ""), ",")
	missing := slices.DeleteFunc(scopes(), func(s string) bool { return slices.Contains(granted, s) })
	if len(missing) == 0 {
		return nil
	}
	return errors.New("the bot token lacks " + strings.Join(missing, ", "))
}

func listened(others int) error {
	switch {
	case others < 1:
		return nil
	case others == 1:
		return fmt.Errorf("%w, and would get a share of its messages and clicks", ErrListened)
	}
	return fmt.Errorf("%d other connections are listening on this Slack app, and each gets a share of its messages and clicks", others)
}

// connections counts the app's sockets, its own included. It reads the greeting
// and acknowledges nothing, so Slack sends again any event that came this way.
func (a *App) connections(ctx context.Context) (int, error) {
	_, address, err := a.api.StartSocketModeContext(ctx)
	if err != nil {
		return 0, a.explain("open a Slack socket", err)
	}
	conn, response, err := websocket.DefaultDialer.DialContext(ctx, address, nil)
	if err != nil {
		return 0, a.explain("open a Slack socket", err)
	}
	defer response.Body.Close()
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	var hello socketmode.Request
	for hello.Type != socketmode.RequestTypeHello {
		if err := conn.ReadJSON(&hello); err != nil {
			return 0, a.explain("wait for Slack's greeting", err)
		}
	}
	// Saying goodbye only hastens what closing the socket does anyway.
	_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), time.Now().Add(time.Second))
	return hello.NumConnections, nil
}
