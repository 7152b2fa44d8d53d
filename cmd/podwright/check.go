package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
)

func (a *app) checkCommand() *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use: "check", Short: "Prove the pod's structure", Args: takes(0),
		RunE: func(*cobra.Command, []string) error { return a.check() },
	})
}

type checkReport struct {
	OK       bool          `json:"ok"`
	Findings pods.Findings `json:"findings"`
	Scope    string        `json:"scope"`
}

func (a *app) check() error {
	findings := pods.Findings{}
	files, err := a.files()
	if err == nil {
		_, found := check.Pod(files)
		findings = append(findings, found...)
	} else if !errors.As(err, &findings) {
		return err
	}
	faults := len(findings.Faults())
	if a.json {
		if err := a.printJSON(checkReport{faults == 0, findings, check.Scope}); err != nil {
			return err
		}
	} else {
		if len(findings) > 0 {
			a.print("%s\n\n", findings.Error())
		}
		if faults == 0 {
			a.print("%s passes: no finisher without an approval, every level can be filled, every loop is bounded.", podFile)
		}
		a.print("%s", check.Scope)
	}
	if faults > 0 {
		return fault{errors.New("check found " + count(faults, "fault"))}
	}
	return nil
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
