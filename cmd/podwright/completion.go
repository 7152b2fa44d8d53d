package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
)

// complete gives cmd and all under it their shell completions, by the words of
// their usage. No completion opens the store, which may be across a network.
func (a *app) complete(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		a.complete(child)
	}
	// Registering fails only for a flag that has its function already.
	offer := func(flag *pflag.Flag) {
		placeholder, _ := pflag.UnquoteUsage(flag)
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return a.choices("--"+flag.Name, placeholder)
		})
	}
	cmd.Flags().VisitAll(offer)
	cmd.PersistentFlags().VisitAll(offer)
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		return a.choices("", argumentAt(cmd.Use, len(args)))
	}
}

// argumentAt returns the word of a usage line that stands for argument n, from 0.
func argumentAt(use string, n int) string {
	for i, word := range strings.Fields(use)[1:] {
		if strings.Contains(word, "--") {
			break
		}
		if i == n || strings.HasSuffix(word, "...") {
			return strings.Trim(word, "[].")
		}
	}
	return ""
}

func (a *app) choices(flag, placeholder string) (words []string, _ cobra.ShellCompDirective) {
	switch {
	case flag == "--dir" || placeholder == "DIR":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case placeholder == "FILE":
		return nil, cobra.ShellCompDirectiveDefault
	case placeholder == "VERDICT":
		words = spelt(cases.Approve, cases.Reject, cases.Return, cases.Release, cases.Retry, cases.Close)
	case flag == "--status":
		words = spelt(cases.Working, cases.Waiting, cases.Held, cases.Done, cases.Rejected, cases.Closed)
	case flag == "--starter":
		for _, s := range intake.Starters() {
			words = append(words, cobra.CompletionWithDesc(s.Name, s.Description))
		}
	case flag == "--log-format":
		words = []string{"text", "json"}
	case flag == "--log-level":
		words = []string{"debug", "info", "warn", "error"}
	case flag == "--as" || placeholder == "PERSON":
		words = a.peopleToOffer()
	case strings.Contains(placeholder, "|"):
		words = strings.Split(placeholder, "|")
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

// peopleToOffer is empty where the folder holds no pod that can be read.
func (a *app) peopleToOffer() (words []string) {
	files, _ := pods.ReadFiles(os.DirFS(a.dir))
	if p, _, _ := pods.Parse(files); p != nil {
		for _, person := range p.People.List {
			if plainWord.MatchString(person.ID) { // a shell may expand any other
				words = append(words, cobra.CompletionWithDesc(person.ID, render.Line(person.Name)))
			}
		}
	}
	return words
}

func spelt[T ~string](values ...T) (words []string) {
	for _, v := range values {
		words = append(words, string(v))
	}
	return words
}
