package mesh

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
)

// A toolSender delivers an issued case by calling an MCP tool. It is the only
// way in which an acting tool is called, and no model is near it.
type toolSender struct {
	box    connectors.Toolbox
	system pods.System
}

func (t toolSender) Repeatable(m connectors.Message) bool {
	tool, _ := t.system.Tool(m.Call.Tool)
	return tool.Safe
}

func (t toolSender) Send(ctx context.Context, m connectors.Message) (connectors.Sent, error) {
	specs, err := t.box.Tools(ctx)
	if err != nil {
		// Not wrapped: whatever became of the listing, the tool was not called.
		return connectors.Sent{}, fmt.Errorf("list the tools of %s: %s", t.system.Name, err.Error())
	}
	i := slices.IndexFunc(specs, func(s connectors.ToolSpec) bool { return s.Name == m.Call.Tool })
	if i < 0 {
		return connectors.Sent{}, fmt.Errorf("%w: %s has no tool %q", connectors.ErrRefused, t.system.Name, m.Call.Tool)
	}
	args, err := arguments(m, specs[i].Schema)
	if err != nil {
		return connectors.Sent{}, err
	}
	out, err := t.box.Call(ctx, m.Call.Tool, args)
	if err == nil && out.Failed {
		err = fmt.Errorf("%w: %s said: %.300s", connectors.ErrRefused, m.Call.Tool, out.Text)
	}
	return connectors.Sent{}, err
}

// arguments takes each from the approved case, and leaves out what is unset. A
// sum goes as a number, with all its digits, unless the tool asks for a string.
func arguments(m connectors.Message, schema json.RawMessage) (json.RawMessage, error) {
	var wants struct {
		Properties map[string]struct{ Type json.RawMessage }
	}
	_ = json.Unmarshal(schema, &wants) // a schema that says less asks for no string
	args := map[string]json.RawMessage{}
	for arg, name := range m.Call.Args {
		f, _ := m.Pod.Field(name)
		text := m.Case.Get(pods.Ref{Item: m.Item, Field: name}).Text
		switch {
		case name == pods.Total:
			f.Type, text = pods.Number, m.Case.Issue.Total
		case name == pods.Requester:
			text = m.Case.Requester.String()
		case name == pods.CaseID && f.Name == "":
			text = m.Case.ID
		}
		switch numeric := f.Type == pods.Money || f.Type == pods.Number; {
		case text == "":
		case numeric && string(wants.Properties[arg].Type) != `"string"`:
			args[arg] = json.RawMessage(text)
		default:
			args[arg], _ = json.Marshal(text) // a string always marshals
		}
	}
	return json.Marshal(args)
}
