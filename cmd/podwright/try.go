package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/agents"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/pods/table"
)

const maxPrompt = 1 << 20

type tryOptions struct{ prompt, model string }

func (a *app) tryCommand() *cobra.Command {
	var o tryOptions
	cmd := a.jsonFlag(&cobra.Command{
		Use: "try AGENT FILE...", Short: "Run one agent on some files, and keep no case",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return withHint(errors.New("try takes an agent and at least one file"), "%s", cmd.UseLine())
			}
			return a.tryAgent(cmd.Context(), strings.ToLower(args[0]), args[1:], o)
		},
	})
	cmd.Flags().StringVar(&o.prompt, "prompt", "", "a `FILE` with a prompt to use in place of the agent's own")
	cmd.Flags().StringVar(&o.model, "model", "", "another model of the same provider, as a `SPEC` such as openai/ID")
	return cmd
}

func (a *app) tryAgent(ctx context.Context, agent string, paths []string, o tryOptions) error {
	_, p, err := a.checked()
	if err != nil {
		return err
	}
	files, err := uploads(paths)
	prompt, promptErr := readPrompt(o.prompt)
	if err := errors.Join(err, promptErr); err != nil {
		return err
	}
	return a.trying(ctx, p, o.model, func(m *mesh.Mesh) error {
		trace, err := m.Try(ctx, p, agent, prompt, files)
		if err != nil {
			return err
		}
		if a.json {
			err = a.printJSON(trace)
		} else {
			a.showTrace(trace)
		}
		if err == nil && trace.Stopped != "" {
			return fault{fmt.Errorf("%s did not finish: %s", agent, trace.Stopped)}
		}
		return err
	})
}

// trying gives a mesh that can try p's agents on the model that spec names, or else on the pod's own.
func (a *app) trying(ctx context.Context, p *pods.Pod, spec string, do func(*mesh.Mesh) error) error {
	return a.reading(ctx, func(f *folder) error {
		m, err := a.toolMesh(p, f.settings)
		model, modelErr := a.openModel(spec, f.settings)
		if err := errors.Join(err, modelErr); err != nil {
			return withHint(err, "%s", a.command("doctor"))
		}
		if model == nil {
			return withHint(errors.New("no model is set"), "%s", a.command("connect "+modelName))
		}
		defer m.Close()
		m.Desk, m.Model = f.Desk, model
		return do(m)
	})
}

func readPrompt(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	data, err := readAtMost(path, maxPrompt)
	if err != nil {
		return "", err
	}
	if len(data) > maxPrompt {
		return "", fmt.Errorf("the prompt %s is over the limit of 1 MB", path)
	}
	text, err := table.Text(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")); text == "" {
		return "", fmt.Errorf("the prompt %s is empty: write one, or leave --prompt out", path)
	}
	return text, nil
}

func (a *app) showTrace(t agents.Trace) {
	var stages, called, asks []string
	for _, s := range t.Stages {
		stages = append(stages, fmt.Sprintf("%-8s  %s", s.Name, s.Detail))
	}
	for _, c := range t.Called {
		called = append(called, strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", c.Tool, c.Found, c.Detail), ": "))
	}
	for _, ask := range t.Asks {
		asks = append(asks, ask.Text)
	}
	values := valueLines("", t.Fields)
	for i, item := range t.Items {
		values = append(values, valueLines(fmt.Sprint(i+1, "."), item.Values)...)
	}
	a.print("%s on %s", t.Agent, t.Model)
	a.section("Stages", stages)
	a.section("Tools offered", t.Offered)
	a.section("Tools called", called)
	a.section("The floor's findings", t.Findings)
	a.section("Values", values)
	a.section("Would ask", asks)
	a.section("Would flag", t.Flags)
	a.print("\nCost: %s, %d tokens in and %d out, %s.", count(t.Use.Calls, "call"), t.Use.Input, t.Use.Output, t.Use.Time.Round(time.Millisecond))
}

func valueLines(prefix string, values cases.Values) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		v := values[name]
		lines = append(lines, fmt.Sprintf("%s%s: %s (%s)", prefix, name, cmp.Or(v.Text, "?"), cmp.Or(v.Doubt, render.Source(v))))
	}
	return lines
}

// section indents all of its lines, so that none can pass for a heading.
func (a *app) section(title string, lines []string) {
	a.print("\n%s\n  %s", title, strings.ReplaceAll(cmp.Or(strings.Join(lines, "\n"), "none"), "\n", "\n  "))
}
