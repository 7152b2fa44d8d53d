package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/desk"
)

func (a *app) loginCommand() *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use: "login PERSON", Short: "Print a link and code with which a person signs in to the console", Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			return a.writing(ctx, func(f *folder) error {
				if _, err := a.start(ctx, f); err != nil {
					return err
				}
				invitation, err := f.Invite(ctx, args[0], viaTerminal())
				if err != nil {
					return err
				}
				link := invitation.URL(cmp.Or(publicURL(f.settings), a.servedAt(), "http://"+defaultListen), "")
				a.say("They work once, for %.0f minutes, while the pod is running. The ledger records that you made them.", desk.LinkLife.Minutes())
				if a.json {
					return a.printJSON(struct {
						Link string `json:"link"`
						Code string `json:"code"`
					}{link, invitation.Code})
				}
				a.print("Link: %s\nCode: %s", link, invitation.Code)
				return nil
			})
		},
	})
}

func publicURL(s settings) string { return strings.TrimRight(s.get(publicSetting), "/") }

// addressFile holds the address at which this folder's daemon last listened.
const addressFile = "data/address"

func (a *app) servedAt() string {
	address, _ := readIfThere(a.path(addressFile)) // without it, the default is the best guess
	return string(address)
}
