package mesh

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/agents"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/read"
)

// keepWithin is how long a turn that has been paid for may take to be saved.
const keepWithin = 30 * time.Second

func (m *Mesh) turn(w *desk.Work) agents.Turn {
	return agents.Turn{
		Step: w.Step, Look: w.Look, Files: m.Desk.Files, Print: m.Print,
		Model: m.Model, Toolbox: m.toolbox(w.Current), Books: m.Desk,
	}
}

func (m *Mesh) toolbox(p *pods.Pod) func(string) connectors.Toolbox {
	return func(system string) connectors.Toolbox {
		for _, l := range m.wire(p).links {
			if l.Name == system && l.Toolbox != nil {
				return l.Toolbox
			}
		}
		return nil
	}
}

// think takes the member's next model turn, if it has one. The result is saved
// on the case as it is by then, so no other commit can make it stale, and is
// saved even when the daemon is stopping.
func (m *Mesh) think(ctx context.Context, w *desk.Work) (thought bool, err error) {
	th, err := m.turn(w).Think(ctx)
	if th == nil {
		return false, err
	}
	keep, cancel := context.WithTimeout(context.WithoutCancel(ctx), keepWithin)
	defer cancel()
	saved, saveErr := m.Desk.Update(keep, w.Case.ID, func(fresh *desk.Work) error {
		m.turn(fresh).Settle(th)
		return nil
	})
	if saveErr != nil {
		return true, errors.Join(err, saveErr)
	}
	*w = *saved
	if th.Stopped != "" {
		m.Log.Warn("a model turn stopped", "case", w.Case.ID, "member", th.Agent)
	}
	return true, err
}

// Try runs one agent on a case that is never stored, with prompt in place of
// its own unless that is empty. It acts on nothing, and the day's caps hold. A
// turn that stops is no error: the trace says why.
func (m *Mesh) Try(ctx context.Context, p *pods.Pod, agent, prompt string, uploads []read.Upload) (agents.Trace, error) {
	if member, _ := p.Member(agent); !member.Role.RunsOnModel() {
		var names []string
		for _, member := range p.Members {
			if member.Role.RunsOnModel() {
				names = append(names, member.Name)
			}
		}
		return agents.Trace{}, cases.Refusal(fmt.Sprintf("%q is not an agent that uses a model: try %s", agent, strings.Join(names, " or ")))
	}
	if m.Model == nil {
		return agents.Trace{}, cases.Refusal("no model is set: set PODWRIGHT_MODEL to openai/ID or anthropic/ID")
	}
	w, files, err := m.Desk.Trial(ctx, p, uploads)
	if err != nil {
		return agents.Trace{}, err
	}
	defer m.Close()
	w.Case.At = agent
	t := m.turn(w)
	t.Files = files
	return t.Try(ctx, prompt)
}

// Offered says, for each agent that uses a model, which tools a request would
// really offer it, and why not the others. It calls none.
func (m *Mesh) Offered(ctx context.Context, p *pods.Pod) map[string][]agents.Offer {
	defer m.Close()
	offers := map[string][]agents.Offer{}
	for _, member := range p.Members {
		if member.Role.RunsOnModel() {
			offers[member.Name] = agents.Offers(ctx, p, member, m.toolbox(p))
		}
	}
	return offers
}
