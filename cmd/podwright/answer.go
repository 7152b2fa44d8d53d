package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/render"
)

func (a *app) answerCommand() *cobra.Command {
	return a.replyCommand("answer ID --as PERSON --set FIELD=VALUE", "Answer a case's question", true, (*desk.Desk).Answer)
}

func (a *app) amendCommand() *cobra.Command {
	return a.replyCommand("amend ID --as PERSON --set FIELD=VALUE",
		"Change your own request before it is issued; approval starts again", true, (*desk.Desk).Amend)
}

func (a *app) withdrawCommand() *cobra.Command {
	return a.replyCommand("withdraw ID --as PERSON", "Take back your own request before it is issued", false, (*desk.Desk).Withdraw)
}

type takeReply func(*desk.Desk, context.Context, string, desk.Answer) (desk.View, error)

func (a *app) replyCommand(use, short string, edits bool, take takeReply) *cobra.Command {
	var answer desk.Answer
	var set []string
	var item int
	cmd := a.jsonFlag(&cobra.Command{
		Use: use, Short: short, Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("item") && item < 1 {
				return errors.New("--item counts from 1")
			}
			if answer.Set, err = typed(set, item); err != nil {
				return err
			}
			answer.Via = viaTerminal()
			return a.acting(cmd.Context(), args[0], func(f *folder, id string) (desk.View, error) {
				v, err := take(f.Desk, cmd.Context(), id, answer)
				if err == nil && edits {
					a.sayEntered(v)
				}
				return v, err
			})
		},
	})
	asFlag(cmd, &answer.By)
	cmd.Flags().StringVar(&answer.Note, "note", "", "words for the approvers")
	if edits {
		cmd.Flags().StringArrayVar(&set, "set", nil, "a value, as `FIELD=VALUE` or ITEM.FIELD=VALUE; may be repeated")
		cmd.Flags().IntVar(&item, "item", 0, "the item that the values are for, from 1")
		cmd.Flags().IntSliceVar(&answer.Drop, "drop", nil, "take out item `N`")
		cmd.Flags().StringArrayVar(&answer.Supporting, "supporting", nil, "a `FILE` of the case that supplies no item")
	}
	return cmd
}

// sayEntered shows how typed values were understood.
func (a *app) sayEntered(v desk.View) {
	for _, s := range v.Sources {
		if s.Source.Kind == cases.FromPerson {
			a.say("  %s", v.Case.OnItems(s.Field+" = "+render.Line(s.Text), s.Item))
		}
	}
	if v.Total != "" {
		a.say("  %s, total %s", count(len(v.Items), "item"), total(v))
	}
}
