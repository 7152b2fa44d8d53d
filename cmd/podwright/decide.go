package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
)

func asFlag(cmd *cobra.Command, by *string) {
	cmd.Flags().StringVar(by, "as", "", "the `PERSON`'s id or address")
	_ = cmd.MarkFlagRequired("as") // fails only for a flag that does not exist
}

// acting runs a person's act on a case, and says where that leaves the case.
func (a *app) acting(ctx context.Context, prefix string, act func(f *folder, id string) (desk.View, error)) error {
	return a.writing(ctx, func(f *folder) error {
		id, err := a.resolve(ctx, f, prefix)
		if err != nil {
			return err
		}
		v, err := act(f, id)
		if errors.As(err, new(cases.Refusal)) {
			return withHint(err, "%s", a.command("cases show "+id))
		}
		if err != nil {
			return err
		}
		a.say("Recorded. The case is %s.", v.Case.State())
		if a.json {
			return a.printJSON(v)
		}
		if v.Status == cases.Working || v.Waiting != nil && v.Waiting.Kind == cases.QuestionWait {
			a.sayNext(v)
		}
		return nil
	})
}

func (a *app) decideCommand() *cobra.Command {
	var d cases.Decision
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "decide ID VERDICT --as PERSON",
		Short: "Approve, reject or return a case; release, retry or close a held one",
		Args:  takes(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			d.Word, d.Via = cases.Word(strings.ToLower(args[1])), viaTerminal()
			return a.acting(ctx, args[0], func(f *folder, id string) (_ desk.View, err error) {
				if d.Word == cases.Approve && d.Digest == "" {
					if d.Digest, err = a.showToApprove(ctx, f, id, d.By); err != nil {
						return desk.View{}, err
					}
				}
				return f.Decide(ctx, id, d)
			})
		},
	})
	asFlag(cmd, &d.By)
	cmd.Flags().StringVar(&d.Digest, "digest", "", "the digest of the content that was seen, from cases show")
	cmd.Flags().StringVar(&d.Note, "note", "", "the reason, kept with the verdict")
	return cmd
}

// showToApprove returns the digest of what the person saw and confirmed.
func (a *app) showToApprove(ctx context.Context, f *folder, id, by string) (string, error) {
	if !a.terminal {
		return "", cases.Refusal("off a terminal, approve needs --digest, so that the approval is of content that someone saw")
	}
	v, err := f.ToApprove(ctx, id, by)
	if err != nil {
		return "", err
	}
	showCase(a.err, v)
	return v.Digest, a.confirm(ctx, "\nApprove exactly this?")
}
