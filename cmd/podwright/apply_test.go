//go:build unix

package main

import (
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors/mail/mailtest"
	"github.com/podwright/podwright/connectors/slack/slacktest"
)

func TestALiveDaemonTakesANewVersionAndTellsBothOwners(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "dev")
	o.start(t)
	editPod(t, o.dir, "by: [manager]", "by: [finance]")
	editPod(t, o.dir, "owner: true, ", "")
	editPod(t, o.dir, "email: "+directorAt, "email: "+directorAt+", owner: true")
	putIn(t, o.dir, "skills/reader.md", "Tips are no part of a total.")
	o.do(t, "apply", "--yes")
	applied := time.Now()

	told := o.slack.Next(t, func(m slacktest.Message) bool { return m.To == "lead@example.test" })
	for _, text := range []string{told.Text, o.relay.Next(t, mailtest.To(directorAt)).Text} {
		mentions(t, strings.Join(strings.Fields(text), " "), "OS user "+viaTerminal().User,
			"who approves changes from manager to finance", "Skill reader: its text is rewritten")
	}
	o.box.Deliver(o.claim("40.00"))
	mentions(t, o.relay.Next(t, mailtest.To(financeAt)).Text, "40.00")
	if took := time.Since(applied); took > 15*time.Second {
		t.Errorf("the new approver was asked only after %v", took)
	}
}
