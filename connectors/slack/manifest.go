package slack

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strings"
)

// scopes are what the bot token needs. Those that end in :read for a kind of
// conversation let the app list where it may have missed messages.
func scopes() []string {
	return []string{
		"app_mentions:read", "channels:history", "channels:read", "chat:write", "files:read", "files:write",
		"groups:history", "groups:read", "im:history", "im:read", "im:write", "mpim:history", "mpim:read",
		"users:read", "users:read.email",
	}
}

type manifest struct {
	Display struct {
		Name        string `json:"name"`
		Description string `json:"description"`
	} `json:"display_information"`
	Features struct {
		Home struct {
			Messages bool `json:"messages_tab_enabled"`
			ReadOnly bool `json:"messages_tab_read_only_enabled"`
		} `json:"app_home"`
		Bot struct {
			Name string `json:"display_name"`
		} `json:"bot_user"`
	} `json:"features"`
	OAuth struct {
		Scopes struct {
			Bot []string `json:"bot"`
		} `json:"scopes"`
	} `json:"oauth_config"`
	Settings struct {
		Events struct {
			Bot []string `json:"bot_events"`
		} `json:"event_subscriptions"`
		Interactivity struct {
			Enabled bool `json:"is_enabled"`
		} `json:"interactivity"`
		SocketMode bool `json:"socket_mode_enabled"`
	} `json:"settings"`
}

// Manifest describes the app that a pod needs, and gives the link that creates it.
func Manifest(appName string) (manifestJSON, creationLink string) {
	var m manifest
	m.Display.Name = clip(cmp.Or(strings.TrimSpace(appName), "Podwright"), 35)
	m.Display.Description = "Takes requests and asks for approvals."
	m.Features.Home.Messages = true
	m.Features.Bot.Name = botName(m.Display.Name)
	m.OAuth.Scopes.Bot = scopes()
	m.Settings.Events.Bot = []string{"app_mention", "message.channels", "message.groups", "message.im", "message.mpim"}
	m.Settings.Interactivity.Enabled = true
	m.Settings.SocketMode = true
	// Strings and booleans always marshal.
	indented, _ := json.MarshalIndent(m, "", "  ")
	compact, _ := json.Marshal(m)
	query := strings.ReplaceAll(url.QueryEscape(string(compact)), "+", "%20")
	return string(indented), "https://api.slack.com/apps?new_app=1&manifest_json=" + query
}

// botName keeps to the characters that Slack allows in a bot's name.
func botName(appName string) string {
	words := strings.FieldsFunc(strings.ToLower(appName), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	return cmp.Or(strings.Join(words, "-"), "podwright")
}
