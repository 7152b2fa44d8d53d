package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/devjson"
)

func (a *app) ledgerCommand() *cobra.Command {
	return group("ledger", "Read, export and verify the ledger", a.tailCommand(), a.exportCommand(), a.verifyCommand(), a.breakCommand())
}

func (a *app) tailCommand() *cobra.Command {
	var last int
	var follow bool
	cmd := a.jsonFlag(&cobra.Command{
		Use: "tail", Short: "Print the latest entries; with --json, their exact lines", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if last < 0 {
				return errors.New("--lines cannot be negative")
			}
			return a.reading(cmd.Context(), func(f *folder) error {
				err := archive.Tail(cmd.Context(), f.Store, last, follow, a.printEntry)
				if errors.Is(err, context.Canceled) {
					return nil
				}
				return err
			})
		},
	})
	cmd.Flags().IntVarP(&last, "lines", "n", 20, "how many entries")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on printing new entries")
	return cmd
}

func (a *app) printEntry(leaf store.Leaf) error {
	if a.json {
		_, err := fmt.Fprintf(a.out, "%s\n", leaf.Line)
		return err
	}
	e, err := leaf.Entry()
	if err == nil {
		a.print("%s  %-16s %3d  %-10s %s", e.At, e.Case, e.N, e.Kind, e.Actor)
	}
	return err
}

func (a *app) exportCommand() *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use: "export DIR", Short: "Write the ledger out, to be checked offline", Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.reading(cmd.Context(), func(f *folder) error {
				exported, err := f.notary.Export(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				if a.json {
					return a.printJSON(exported)
				}
				a.say("Wrote %s to %s.", count(int(exported.Entries), "entry"), args[0])
				if exported.Unsealed > 0 {
					a.say("Left out: %s not yet sealed.", count(int(exported.Unsealed), "entry"))
				}
				return nil
			})
		},
	})
}

func (a *app) verifyCommand() *cobra.Command {
	var from, checkpointFile string
	cmd := a.jsonFlag(&cobra.Command{
		Use: "verify", Short: "Check the pod's ledger, or an export", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var checkpoint []byte
			if cmd.Flags().Changed("checkpoint") {
				var err error
				if checkpoint, err = readAtMost(checkpointFile, 1<<20); err != nil {
					return err
				}
				if len(checkpoint) == 0 {
					return fmt.Errorf("the checkpoint %s is empty", checkpointFile)
				}
			}
			report, err := a.verify(cmd.Context(), from, checkpoint)
			if damage := new(devjson.DamageError); errors.As(err, &damage) {
				return fault{err}
			}
			if err != nil {
				return err
			}
			return a.printReport(report)
		},
	})
	cmd.Flags().StringVar(&from, "from", "", "an export's `DIR`; no pod is needed")
	cmd.Flags().StringVar(&checkpointFile, "checkpoint", "", "a checkpoint `FILE` that was kept elsewhere")
	return cmd
}

func (a *app) verify(ctx context.Context, from string, checkpoint []byte) (report ledger.Report, err error) {
	if from != "" {
		if _, err := os.ReadDir(from); err != nil {
			return report, err
		}
		return archive.VerifyExport(os.DirFS(from), checkpoint)
	}
	err = a.reading(ctx, func(f *folder) error {
		report, err = f.notary.Verify(ctx, checkpoint)
		return err
	})
	return report, err
}

func (a *app) printReport(r ledger.Report) error {
	if a.json {
		if err := a.printJSON(r); err != nil {
			return err
		}
	} else {
		for _, f := range r.Faults {
			a.print("%s", f)
		}
		if r.OK() {
			a.print("The ledger verifies: %s in %s.", count(int(r.Entries), "entry"), count(r.Cases, "case"))
		}
		for _, note := range r.Notes {
			a.print("%s", note)
		}
	}
	if !r.OK() {
		return fault{errors.New("the ledger does not verify: " + count(len(r.Faults), "fault"))}
	}
	return nil
}
