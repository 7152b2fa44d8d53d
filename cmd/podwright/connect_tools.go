package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mcp"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/render"
)

func (w *walkthrough) model(ctx context.Context) error {
	needs := []connectors.Need{
		{Name: modelSetting, Prompt: "The model (openai/ID or anthropic/ID; Ollama and its like are openai/ID)"},
		{Name: modelURLSetting, Prompt: "Its address (none for the provider's own; http://localhost:11434/v1 for Ollama)", Optional: true},
		{Name: modelKeySetting, Prompt: "Its key (none for a server on this computer)", Secret: true, Optional: true},
	}
	w.say("The pod's documents are sent to the model that you name here.")
	if err := w.gatherModel(ctx, needs); err != nil {
		return err
	}
	if err := w.try(ctx, func(ctx context.Context) []row { return w.probeModel(ctx, w.trial) }); err != nil {
		return err
	}
	return w.save(ctx, needs)
}

// gatherModel forgets the key when the provider or the address changes, so that
// Enter does not send it somewhere new.
func (w *walkthrough) gatherModel(ctx context.Context, needs []connectors.Need) error {
	if !w.asking() {
		return w.gather(ctx, needs)
	}
	was, _ := splitModel(w.trial.Get(modelSetting))
	if err := w.gather(ctx, needs[:1]); err != nil {
		return err
	}
	if is, _ := splitModel(w.trial.Get(modelSetting)); was != "" && is != was {
		w.trial.set(modelURLSetting, "")
		w.trial.set(modelKeySetting, "")
	}
	return w.gatherServer(ctx, needs[1], needs[2])
}

// gatherServer asks for an address and its secret, which does not outlive the address.
func (w *walkthrough) gatherServer(ctx context.Context, address, secret connectors.Need) error {
	was := w.trial.Get(address.Name)
	if was != "" && address.Optional {
		w.say("Type none to drop the address.")
	}
	if err := w.askFor(ctx, address); err != nil {
		return err
	}
	if strings.EqualFold(w.trial.Get(address.Name), "none") {
		w.trial.set(address.Name, "")
	}
	if w.trial.Get(address.Name) != was {
		w.trial.set(secret.Name, "")
	}
	return w.askFor(ctx, secret)
}

// mcp gathers an MCP system's settings, and returns all that it has.
func (w *walkthrough) mcp(ctx context.Context) ([]connectors.Need, error) {
	needs := mcp.Needs(w.name)
	command, address, token := needs[0], needs[1], needs[2]
	w.say("%s is an MCP server. A command gets a variable X from %s.", w.name, w.variable("ENV_X"))
	all := needs
	for _, name := range mcp.Passed(w.name, w.trial) {
		all = append(all, connectors.Need{Name: name})
	}
	if !w.asking() {
		return all, w.gather(ctx, needs)
	}
	w.agreed, command.Optional, address.Optional = true, false, false
	switch way, err := w.choose(ctx, "How is it reached?", "A command on this computer", "An address"); {
	case err != nil:
		return nil, err
	case way == 0:
		w.trial.set(address.Name, "")
		w.trial.set(token.Name, "")
		return all, w.askFor(ctx, command)
	}
	w.trial.set(command.Name, "")
	return all, w.gatherServer(ctx, address, token)
}

// trySystem prints an MCP server's tools. One that pod.yaml has wrong does not
// count against the settings.
func (w *walkthrough) trySystem(ctx context.Context, system pods.System) []row {
	if system.Kind != pods.MCPSystem {
		return w.probe(ctx, w.folder, system, w.trial)
	}
	rows, tools := w.probeTools(ctx, system, w.trial)
	if tools == nil {
		return rows
	}
	if len(tools) > 0 {
		w.say("Put the tools that you need under the system %s in %s. Each counts as\n"+
			"acting until you mark it reads: true, and agents get only those that read.", w.name, podFile)
		w.print("%s", toolsSnippet(system, tools))
	}
	return append(rows, w.lacking(system, tools, noted)...)
}

func toolsSnippet(system pods.System, tools []connectors.ToolSpec) string {
	lines := []string{"    tools:"}
	for _, tool := range tools {
		declared, _ := system.Tool(tool.Name)
		line := fmt.Sprintf("      - {name: %q, reads: %t", tool.Name, declared.Reads)
		if declared.Safe {
			line += ", safe: true"
		}
		about := render.Line(strings.Join(strings.Fields(tool.Description), " "))
		if short := fmt.Sprintf("%.60s", about); short != about {
			about = short + "…"
		}
		lines = append(lines, strings.TrimSuffix(line+"} # "+about, " # "))
	}
	return strings.Join(lines, "\n")
}
