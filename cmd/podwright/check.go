package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/agents"
	"github.com/podwright/podwright/pods/check"
)

func (a *app) checkCommand() *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use: "check", Short: "Prove the pod's structure", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.check(cmd.Context()) },
	})
}

type checkReport struct {
	OK       bool          `json:"ok"`
	Findings pods.Findings `json:"findings"`
	Scope    string        `json:"scope"`
	Tools    offers        `json:"tools"`
}

func (a *app) check(ctx context.Context) error {
	findings, tools, scope := pods.Findings{}, offers{}, check.Scope
	files, err := a.files()
	if err == nil {
		p, found := check.Pod(files)
		if findings = append(findings, found...); len(found.Faults()) == 0 {
			tools, scope = a.offered(ctx, p)
		}
	} else if !errors.As(err, &findings) {
		return err
	}
	faults := len(findings.Faults()) + tools.faults()
	if a.json {
		if err := a.printJSON(checkReport{faults == 0, findings, scope, tools}); err != nil {
			return err
		}
	} else {
		if len(findings) > 0 {
			a.print("%s\n\n", findings.Error())
		}
		a.showOffers(tools)
		if faults == 0 {
			a.print("%s passes: no finisher without an approval, every level can be filled, every loop is bounded.", podFile)
		}
		a.print("%s", scope)
	}
	if faults > 0 {
		return fault{errors.New("check found " + count(faults, "fault"))}
	}
	return nil
}

// offers are the tools of each agent that can use a model.
type offers map[string][]agents.Offer

// offered asks the MCP systems that are wired, and nothing else. Wrong settings
// are said, and do not count against the pod's files.
func (a *app) offered(ctx context.Context, p *pods.Pod) (_ offers, scope string) {
	s, err := a.loadSettings()
	m, wireErr := a.toolMesh(p, s)
	if err = errors.Join(err, wireErr); err != nil {
		a.say("Some settings are wrong, so a system may be missing below: %v", err)
	}
	defer m.Close()
	if scope = check.Scope; len(m.Wire(p)) > 0 {
		scope = "This proves the pod's structure only: it asked MCP servers for their tools, called none and ran no case."
	}
	return m.Offered(ctx, p), scope
}

func (o offers) faults() (n int) {
	for _, tools := range o {
		for _, tool := range tools {
			if tool.Fault {
				n++
			}
		}
	}
	return n
}

func (a *app) showOffers(o offers) {
	for _, agent := range slices.Sorted(maps.Keys(o)) {
		var given, withheld []string
		for _, tool := range o[agent] {
			switch {
			case tool.Offered:
				given = append(given, tool.Tool)
			case tool.Fault:
				withheld = append(withheld, "\n  fault: "+tool.Tool+": "+tool.Why)
			default:
				withheld = append(withheld, "\n  not "+tool.Tool+": "+tool.Why)
			}
		}
		a.print("%s is offered %s%s", agent, cmp.Or(strings.Join(given, ", "), "no tools"), strings.Join(withheld, ""))
	}
}

func (a *app) explainCommand() *cobra.Command {
	var mermaid bool
	cmd := a.jsonFlag(&cobra.Command{
		Use: "explain", Short: "Show the cast, the wires and who approves what", Args: takes(0),
		RunE: func(*cobra.Command, []string) error {
			_, p, err := a.checked()
			if err != nil {
				return err
			}
			switch e := intake.Explain(p); {
			case a.json:
				return a.printJSON(e)
			case mermaid:
				a.print("%s", e.Mermaid())
			default:
				a.print("%s", e.Text(width()))
			}
			return nil
		},
	})
	cmd.Flags().BoolVar(&mermaid, "mermaid", false, "print a Mermaid flowchart")
	cmd.MarkFlagsMutuallyExclusive("json", "mermaid")
	return cmd
}

func width() int {
	if w, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && w > 0 {
		return min(w, 100)
	}
	return 80
}
