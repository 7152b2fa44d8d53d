package main

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/clock"
	"github.com/podwright/podwright/connectors/mail"
	"github.com/podwright/podwright/connectors/mcp"
	"github.com/podwright/podwright/connectors/slack"
	"github.com/podwright/podwright/connectors/teams"
	"github.com/podwright/podwright/connectors/webhook"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/mesh"
)

// podSettings lets a connector read the settings, and save a refreshed token.
type podSettings struct {
	settings
	app *app
}

func (s podSettings) Get(name string) string              { return s.get(name) }
func (s podSettings) Save(values map[string]string) error { return s.app.saveSettings(values) }

// Names lists the settings that are there, in .env or in the environment.
func (s settings) Names() []string {
	names := slices.Collect(maps.Keys(s.saved))
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		names = append(names, name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return s.get(name) == "" })
}

func (a *app) connectorSettings(s settings) connectors.Settings { return podSettings{s, a} }

// openSystem picks the connector for a system. It touches no network.
func (a *app) openSystem(system pods.System, s connectors.Settings) (mesh.Link, error) {
	link := mesh.Link{Name: system.Name}
	switch system.Kind {
	case pods.MailboxSystem:
		box, err := mail.Open(system.Name, s)
		if err != nil {
			return link, err
		}
		if link.Channel = cases.Mail; box.CanSend() {
			link.Sender = box
		}
		if box.CanRead() {
			link.Listener = box
		}
	case pods.SlackSystem:
		app, err := slack.Open(system.Name, s)
		if err != nil {
			return link, err
		}
		link.Channel, link.Sender, link.Listener = cases.Slack, app, app
	case pods.TeamsSystem:
		channel, err := teams.Open(system.Name, s)
		if err != nil {
			return link, err
		}
		link.Channel, link.Sender = cases.Teams, channel
	case pods.WebhookSystem:
		endpoint, err := webhook.Open(system.Name, s)
		if err != nil {
			return link, err
		}
		link.Channel, link.Sender = cases.Webhook, endpoint
	case pods.MCPSystem:
		server, err := mcp.Open(system.Name, s)
		if err != nil {
			return link, err
		}
		server.Dir, link.Toolbox = a.dir, server
	default:
		return link, connectors.ErrNotWired
	}
	return link, nil
}

// links opens every system and schedule of p. One that is not wired is left
// out, and one whose settings are wrong is an error as well.
func (a *app) links(p *pods.Pod, s settings) (links []mesh.Link, unwired []string, err error) {
	for _, system := range p.Systems {
		switch link, openErr := a.openSystem(system, a.connectorSettings(s)); {
		case openErr == nil:
			links = append(links, link)
		case !errors.Is(openErr, connectors.ErrNotWired):
			err = errors.Join(err, fmt.Errorf("%s: %w", system.Name, openErr))
		case system.Kind != pods.NoConnector:
			unwired = append(unwired, system.Name)
		}
	}
	for _, t := range p.Triggers {
		if t.Kind != pods.ScheduleTrigger {
			continue
		}
		schedule, openErr := clock.New(t, p.Location(), time.Now)
		if err = errors.Join(err, openErr); openErr == nil {
			links = append(links, mesh.Link{Name: t.Name, Channel: cases.Schedule, Listener: schedule})
		}
	}
	return links, unwired, err
}

// toolMesh is a mesh with only p's MCP systems wired, which is to be closed. The
// error is of those whose settings are wrong.
func (a *app) toolMesh(p *pods.Pod, s settings) (_ *mesh.Mesh, err error) {
	var links []mesh.Link
	for _, system := range p.Systems {
		if system.Kind != pods.MCPSystem {
			continue
		}
		if link, openErr := a.openSystem(system, a.connectorSettings(s)); openErr == nil {
			links = append(links, link)
		} else if !errors.Is(openErr, connectors.ErrNotWired) {
			err = errors.Join(err, fmt.Errorf("%s: %w", system.Name, openErr))
		}
	}
	return &mesh.Mesh{Log: slog.New(slog.DiscardHandler), Wire: func(*pods.Pod) []mesh.Link { return links }}, err
}

// wirer opens each new version's links, with the settings as they are by then.
func (a *app) wirer(log *slog.Logger) func(*pods.Pod) []mesh.Link {
	return func(p *pods.Pod) []mesh.Link {
		s, err := a.loadSettings()
		links, _, linkErr := a.links(p, s)
		if err = errors.Join(err, linkErr); err != nil {
			log.Error("a system is left unwired", "error", err)
		}
		return links
	}
}
