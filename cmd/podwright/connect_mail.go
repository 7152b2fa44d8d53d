package main

import (
	"context"
	"slices"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mail"
)

const (
	gmailPasswordGuide = "For Gmail with an app password: turn on 2-Step Verification for the mailbox's\n" +
		"account, and make the password at https://myaccount.google.com/apppasswords"
	gmailSignInGuide = "For Gmail with a sign-in: in the Google Cloud console, make an OAuth client of\n" +
		"the type Desktop app. Make its audience Internal, or publish it: a sign-in to\n" +
		"an app that is still in testing ends after seven days."
)

// A mailWay is one way of logging in to a mailbox.
type mailWay struct {
	label, guide string
	imap, smtp   string
	provider     string
	asks         []connectors.Need
	signIn       bool
}

func (w *walkthrough) mailWays() []mailWay {
	need := func(suffix, prompt string, secret bool) connectors.Need {
		return connectors.Need{Name: w.variable(suffix), Prompt: prompt, Secret: secret}
	}
	type needs = []connectors.Need
	const (
		officeIn, officeOut = "imaps://outlook.office365.com/INBOX", "smtp://smtp.office365.com:587"
		gmailIn, gmailOut   = "imaps://imap.gmail.com/INBOX", "smtps://smtp.gmail.com:465"
	)
	address, tenant := need("ADDRESS", "The mailbox's address", false), need("OAUTH_TENANT", "Directory (tenant) ID", false)
	id, secret := need("OAUTH_CLIENT_ID", "Client ID", false), need("OAUTH_CLIENT_SECRET", "Client secret", true)
	return []mailWay{
		{"Microsoft 365, signing in as the mailbox", mail.Checklist(), officeIn, officeOut, mail.Microsoft, needs{address, tenant, id}, true},
		{"Microsoft 365, as an app with a secret", mail.Checklist(), officeIn, officeOut, mail.Microsoft, needs{address, tenant, id, secret}, false},
		{"Gmail, with an app password", gmailPasswordGuide, gmailIn, gmailOut, "", needs{address, need("PASSWORD", "App password", true)}, false},
		{"Gmail, signing in", gmailSignInGuide, gmailIn, gmailOut, mail.Google, needs{address, id, secret}, true},
		{label: "Another provider", asks: mail.Needs(w.name)},
	}
}

// mailbox gathers a mailbox's settings, and returns all that it may have.
func (w *walkthrough) mailbox(ctx context.Context, signIn bool) ([]connectors.Need, error) {
	all := mail.Needs(w.name)
	for _, suffix := range mail.OAuthSuffixes() {
		all = append(all, connectors.Need{Name: w.variable(suffix)})
	}
	switch registered := w.trial.Get(w.variable("OAUTH_CLIENT_ID")) != ""; {
	case signIn && registered:
	case w.asking():
		way, err := w.askMailWay(ctx, signIn, all)
		if err != nil {
			return nil, err
		}
		signIn = way.signIn
	default:
		w.say("%s\n\n%s\n\n%s\n\n", mail.Checklist(), gmailPasswordGuide, gmailSignInGuide)
		if err := w.gather(ctx, mail.Needs(w.name)); err != nil {
			return nil, err
		}
		w.say("For OAuth, in place of the password: %s (microsoft or google),\n"+
			"_OAUTH_CLIENT_ID, _OAUTH_TENANT and _OAUTH_CLIENT_SECRET, and then --sign-in.", w.variable("OAUTH_PROVIDER"))
	}
	if !signIn {
		return all, nil
	}
	w.agreed = true
	return all, mail.SignIn(ctx, w.name, w.trial, func(text string) { w.say("%s", text) })
}

func (w *walkthrough) askMailWay(ctx context.Context, signIn bool, all []connectors.Need) (mailWay, error) {
	ways := slices.DeleteFunc(w.mailWays(), func(way mailWay) bool { return signIn && !way.signIn })
	var labels []string
	for _, way := range ways {
		labels = append(labels, way.label)
	}
	w.say("%s is read over IMAP and sends over SMTP.", w.name)
	i, err := w.choose(ctx, "Where is it?", labels...)
	if err != nil {
		return mailWay{}, err
	}
	way := ways[i]
	// What an earlier way of logging in left behind would be taken for part of this one.
	for _, need := range all {
		asked := slices.ContainsFunc(way.asks, func(n connectors.Need) bool { return n.Name == need.Name })
		if !asked {
			w.trial.set(need.Name, "")
		}
	}
	if way.imap != "" {
		w.say("%s", way.guide)
		w.trial.set(w.variable("IMAP_URL"), way.imap)
		w.trial.set(w.variable("SMTP_URL"), way.smtp)
		w.trial.set(w.variable("OAUTH_PROVIDER"), way.provider)
	}
	return way, w.gather(ctx, way.asks)
}
