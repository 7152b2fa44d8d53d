package main

import (
	"context"
	"errors"
	"slices"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/slack"
	"github.com/podwright/podwright/connectors/webhook"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/mesh"
)

func (a *app) connectionExams(f *folder, p *pods.Pod, s connectors.Settings) (exams []exam) {
	for _, system := range p.Systems {
		if system.Kind != pods.NoConnector {
			exams = append(exams, exam{system.Name, func(ctx context.Context) []row { return a.probe(ctx, f, system, s) }})
		}
	}
	for _, name := range hookNames(p) {
		exams = append(exams, exam{name, func(context.Context) []row {
			if _, err := webhook.OpenTrigger(name, s); err != nil {
				return []row{a.unopened(name, err)}
			}
			return []row{{name, works, "has a secret for POST /hooks/" + name, ""}}
		}})
	}
	return append(exams, exam{modelName, func(ctx context.Context) []row { return a.probeModel(ctx, s) }})
}

func (a *app) unopened(name string, err error) row {
	if errors.Is(err, connectors.ErrNotWired) {
		return row{name, notWired, "has no settings", a.command("connect " + name)}
	}
	return outcome(name, "", err, a.command("connect "+name))
}

// probe tries one system. f is nil if there is no store to look in.
func (a *app) probe(ctx context.Context, f *folder, system pods.System, s connectors.Settings) (rows []row) {
	name := system.Name
	if system.Kind == pods.MCPSystem {
		rows, tools := a.probeTools(ctx, system, s)
		if tools == nil {
			return rows
		}
		return append(rows, a.lacking(system, tools, failed)...)
	}
	link, err := a.openSystem(system, s)
	if err != nil {
		return []row{a.unopened(name, err)}
	}
	prober, ok := part[connectors.Prober](link)
	if !ok {
		return []row{{name, noted, "has its settings, and cannot be tried without sending", ""}}
	}
	for _, check := range prober.Probe(ctx) {
		if errors.Is(check.Err, slack.ErrListened) && f != nil {
			if ours, err := f.Listening(ctx, name); ours && err == nil {
				rows = append(rows, row{name, works, "this pod's daemon is listening", ""})
				continue
			}
		}
		rows = append(rows, checkRow(name, check))
	}
	return rows
}

func checkRow(name string, check connectors.Check) row {
	r := outcome(name, check.What, check.Err, check.Remedy)
	if check.Err != nil {
		r.Detail = check.What + ": " + r.Detail
	}
	return r
}

// probeTools returns a server's tools, which are nil unless it works.
func (a *app) probeTools(ctx context.Context, system pods.System, s connectors.Settings) ([]row, []connectors.ToolSpec) {
	link, err := a.openSystem(system, s)
	if err != nil {
		return []row{a.unopened(system.Name, err)}, nil
	}
	defer link.Toolbox.Close()
	if prober, ok := link.Toolbox.(connectors.Prober); ok {
		if check := prober.Probe(ctx)[0]; check.Err != nil {
			return []row{checkRow(system.Name, check)}, nil
		}
	}
	tools, err := link.Toolbox.Tools(ctx)
	rows := []row{outcome(system.Name, "its server has "+count(len(tools), "tool"), err, a.command("connect "+system.Name))}
	if err != nil {
		return rows, nil
	}
	return rows, append([]connectors.ToolSpec{}, tools...)
}

// lacking has a row for each tool that pod.yaml lists and the server does not.
func (a *app) lacking(system pods.System, tools []connectors.ToolSpec, state string) (rows []row) {
	for _, listed := range system.Tools {
		if !slices.ContainsFunc(tools, func(t connectors.ToolSpec) bool { return t.Name == listed.Name }) {
			rows = append(rows, row{
				system.Name, state, podFile + " lists the tool " + listed.Name + ", which its server lacks",
				"correct it from the list that this prints: " + a.command("connect "+system.Name),
			})
		}
	}
	return rows
}

// part returns whichever side of a link is a T.
func part[T any](link mesh.Link) (T, bool) {
	if t, ok := link.Sender.(T); ok {
		return t, true
	}
	t, ok := link.Listener.(T)
	return t, ok
}

// peopleExams looks nobody up on a system that has failed already.
func (a *app) peopleExams(p *pods.Pod, s connectors.Settings, sofar []row) (exams []exam) {
	links, errs := map[string]mesh.Link{}, map[string]error{}
	for _, system := range p.Systems {
		links[system.Name], errs[system.Name] = a.openSystem(system, s)
		if slices.ContainsFunc(sofar, func(r row) bool { return r.What == system.Name && r.State == failed }) {
			errs[system.Name] = errors.New(failed)
		}
	}
	for _, person := range p.People.List {
		what, via := "person "+person.ID, p.Reach(person)
		exams = append(exams, exam{what, func(ctx context.Context) []row {
			r := a.reach(ctx, p, person, via, links[via], errs[via])
			r.What = what
			private := p.ReachPrivately(person)
			if private == via {
				return []row{r}
			}
			second := a.reach(ctx, p, person, private, links[private], errs[private])
			second.What = what + ", for documents and signing in"
			return []row{r, second}
		}})
	}
	return exams
}

func (a *app) reach(ctx context.Context, p *pods.Pod, person pods.Person, via string, link mesh.Link, openErr error) row {
	system, declared := p.System(via)
	edit, connect := "set their email and reach in the pod's people", a.command("connect "+system.Name)
	switch {
	case !declared || system.Kind == pods.NoConnector || system.Kind == pods.MCPSystem:
		return row{State: notWired, Detail: "no connector carries messages to them", Remedy: edit}
	case person.Email == "":
		return row{State: notWired, Detail: "has no address", Remedy: edit}
	case errors.Is(openErr, connectors.ErrNotWired):
		return row{State: notWired, Detail: "is reached by " + system.Name, Remedy: connect}
	case openErr != nil:
		return row{State: noted, Detail: "not tried, because " + system.Name + " failed"}
	case link.Sender == nil:
		return row{State: notWired, Detail: "is reached by " + system.Name + ", which is not set up to send", Remedy: connect}
	}
	directory, ok := part[connectors.Directory](link)
	if !ok {
		return row{State: noted, Detail: system.Name + " cannot look people up"}
	}
	return outcome("", person.Email+" by "+system.Name, directory.Reaches(ctx, person.Email),
		"if "+system.Name+" itself works, "+edit)
}
