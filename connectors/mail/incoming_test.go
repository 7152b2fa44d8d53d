package mail

import (
	"slices"
	"strings"
	"testing"
)

func TestAuthenticated(t *testing.T) {
	const (
		ar       = "Authentication-Results: "
		pass     = "dmarc=pass header.from=example.org"
		internal = "X-MS-Exchange-Organization-AuthAs: Internal"
		gmail    = "imap.gmail.com"
		ms       = "outlook.office365.com"
		other    = "imap.example.com"
	)
	for _, c := range []struct {
		host, authserv, head string
		want                 bool
	}{
		{other, "mx", "X: y", false},
		{other, "", ar + "mx; " + pass, false},
		{other, "mx", ar + "mx; " + pass, true},
		{other, "mx", ar + "mx; dmarc=pass header.from=example.net", false},
		{other, "mx", ar + "mx; dmarc=pass", false},
		{other, "mx", ar + "mx; none\r\n" + ar + "mx; " + pass, false},
		{other, "mx", ar + "\r\n" + ar + "mx; " + pass, false},
		{other, "mx", "ARC-" + ar + "i=1; mx; " + pass, false},
		{other, "mx", ar + "mx; dkim=pass header.d=mail.example.org", true},
		{other, "mx", ar + "mx; dkim=pass header.d=org", false},
		{other, "mx", ar + "mx; dkim=pass header.d=badexample.org", false},
		{other, "mx", ar + "mx; dkim=pass header.d=example.net header.i=@example.org", false},
		{other, "mx", ar + "mx; dkim=pass header.d=mail.example.org; dmarc=fail header.from=example.org", false},
		{other, "mx", ar + `mx; spf=pass smtp.mailfrom="a=b@example.org"`, true},
		{other, "mx", ar + "mx; spf=pass smtp.helo=example.org", false},
		{other, "mx", ar + `mx; spf=pass smtp.mailfrom="a@example.org "@example.net`, false},
		{other, "mx", ar + `mx; spf=fail smtp.mailfrom="; ` + pass + ` "@example.net`, false},
		{other, "mx", ar + `mx; spf=fail reason="\"; ` + pass + ` "`, false},
		{other, "mx", ar + `mx; spf=fail (a (b) \); ` + pass + ` )`, false},
		{other, "mx", ar + "mx; spf=fail (a); " + pass + " )", false},
		{other, "mx", ar + "mx; spf=fail " + pass, false},
		{other, "mx", ar + "mx; " + pass + "\r\nFrom: b@example.org", false},
		{other, "MX.example.com", ar + "mx.example.com 1; " + pass, true},
		{other, "mx.example.com", ar + "mx; " + pass, false},
		{other, "mx.example.com", ar + pass, false},
		{gmail, "", ar + "mx.google.com;\r\n dkim=pass header.i=@example.org header.b=\"a/b\"", true},
		{gmail, "", ar + "mx; " + pass, false},
		{ms, "", ar + "spf=none (sender IP is 192.0.2.1)\r\n smtp.mailfrom=example.net; dkim=none (message not signed)\r\n header.d=none;dmarc=pass action=none header.from=example.org;compauth=pass", true},
		{ms, "", ar + "mx; " + pass, false},
		{ms, "", internal, true},
		{ms, "", "X-MS-Exchange-Organization-AuthAs: Anonymous\r\n" + internal, false},
		{gmail, "", internal, false},
		{"notoutlook.com", "", internal, false},
		{"127.0.0.1", "", internal, true},
		{"127.0.0.1", "mx", internal, false},
	} {
		m := open(t, settings{"IMAP_URL": "imaps://" + c.host, "PASSWORD": "p", "AUTHSERV": c.authserv})
		if got := identify(m, c.head+"\r\nFrom: a@example.org\r\n\r\napprove").Authenticated; got != c.want {
			t.Errorf("%s %q: %q gave %v", c.host, c.authserv, c.head, got)
		}
	}
}

func TestFromIsOneAddress(t *testing.T) {
	for from, want := range map[string]string{
		`"Officer, Finance" <A@Example.org>`:         "a@example.org",
		`"b@example.net" <a@example.org>`:            "a@example.org",
		"=?koi8-r?B?6dfBzg==?= <a@example.org>":      "a@example.org",
		"Caf\xe9 <a@example.org>":                    "a@example.org",
		"=?utf-8?q?=3Cb=40x=3E=2C?= <a@example.org>": "a@example.org",
		"a@example.org, b@example.org":               "",
		"<a@example.org> <b@example.org>":            "",
		"nobody:;":                                   "",
	} {
		if got := identify(&Mailbox{}, "From: "+from+"\r\n\r\nx").From; got != want {
			t.Errorf("%q gave %q", from, got)
		}
	}
}

func TestKeyFollowsWhatTheSenderWrote(t *testing.T) {
	const raw = "Message-ID: <1@x>\r\nFrom: a@x\r\nSubject: Taxi\r\n\r\n12.50\r\n"
	key := func(raw string) string { return identify(&Mailbox{}, raw).Key }
	if key(raw) != key("Received: again\n"+strings.ReplaceAll(raw, "\r", "")) {
		t.Error("redelivery changed the key")
	}
	for _, part := range []string{"12.50", "Taxi", "a@x", "1@x"} {
		if key(raw) == key(strings.Replace(raw, part, "9"+part, 1)) {
			t.Errorf("the key ignores %s", part)
		}
	}
}

func TestTokensAndRefsComeNearestFirstAndNeverFromTheBody(t *testing.T) {
	token := func(digit string) string { return strings.ReplaceAll(aToken, "2", digit) }
	got := identify(&Mailbox{}, "Message-ID: <me@x>\r\nReferences: <root@x> <"+token("d")+"@x>\r\n <"+token("c")+"@x>\r\nSubject: =?utf-8?q?Re:_["+token("b")+
		"]?=\r\nIn-Reply-To: <pw."+aKey+"."+token("a")+"@x>\r\n\r\n"+token("e"))
	if !slices.Equal(got.Tokens, []string{token("a"), token("b"), token("c"), token("d")}) {
		t.Errorf("tokens: %q", got.Tokens)
	}
	if got.Ref != "me@x" || got.Refs[0] != "pw."+aKey+"@x" || got.Refs[len(got.Refs)-1] != "root@x" {
		t.Errorf("%q, %q", got.Ref, got.Refs)
	}
}

func TestAutomaticAndBounced(t *testing.T) {
	const ours = "<pw." + aKey + "." + aToken + "@example.com>"
	report := func(media, status string) string {
		return "Content-Type: multipart/report; boundary=b\n\n--b\n\nSorry\n--b\nContent-Type: message/" + media + "\n\n" + status +
			"\n--b\nContent-Type: message/rfc822\n\nMessage-ID:\n " + ours + "\n\napprove\n--b--"
	}
	for _, c := range []struct {
		raw                string
		automatic, bounced bool
	}{
		{"From: a@x\nAuto-Submitted: No (a person)\nReturn-Path: <a@x>", false, false},
		{"From: a@x\nSubject: Out of office party: receipts", false, false},
		{"From: a@x\nAuto-Submitted: auto-replied\nIn-Reply-To: " + ours, true, false},
		{"From: a@x\nReturn-Path: <>\nIn-Reply-To: " + ours, true, false},
		{"From: a@x\nSubject: Automatic reply: Decide", true, false},
		{"From: a@x\nPrecedence: bulk", true, false},
		{"From: no-reply@x", true, false},
		{report("delivery-status", "Action: failed"), true, true},
		{"From: MAILER-DAEMON@x\n" + report("delivery-status", "Action: delayed"), true, false},
		{report("disposition-notification", "Disposition: displayed"), true, false},
		{"From: MAILER-DAEMON\n\nNo such user.\n\nMessage-Id: " + ours, true, true},
	} {
		got := identify(&Mailbox{}, c.raw+"\n\n")
		if got.Automatic != c.automatic || (got.Bounced == aKey && slices.Contains(got.Tokens, aToken)) != c.bounced {
			t.Errorf("%q: automatic %v, bounced %q", c.raw, got.Automatic, got.Bounced)
		}
	}
}

func TestTextIsTheNewWords(t *testing.T) {
	const (
		credit  = "On Mon, 4 Jan 2027 at 09:00, Pod <pod@example.com> wrote:\n"
		outlook = "From: Pod\nSent: Monday\nTo: Manager\nSubject: Decide\n\napprove"
		page    = "Content-Type: text/html\n\n"
	)
	for raw, want := range map[string]string{
		"Content-Type: text/plain\n\n\uFEFF\nApprove\u00a0\n\nFine.\n\n" + credit + "> reject": "Approve\n\nFine.",
		"\nreject\nOn Mon, 4 Jan 2027, Pod <\npod@example.com> wrote:\n\n> x":                  "reject",
		"\nreject\nOn 3 May I said no.\n" + credit + "> x":                                     "reject\nOn 3 May I said no.",
		"\nreject\nAm 04.01.27 um 09:00 schrieb Pod:\n> x":                                     "reject",
		"\n" + credit + "> approve":                                                            "",
		"\n" + credit + "approve":                                                              "",
		"\n> approve\n\napprove":                                                               elision + "\napprove",
		"\n" + credit + "> amount:\namount: 12":                                                elision + "\namount: 12",
		"\n" + outlook:                                                                         "",
		"\nreturn\n\n________________________________\n" + outlook:                             "return",
		"\n-----Original Message-----\napprove":                                                "",
		"\nFrom: Leeds\nTo: York\nDate: 2027-01-04":                                            "From: Leeds\nTo: York\nDate: 2027-01-04",
		"\nFrom: Leeds\nDate: 2027-01-04\n\n" + outlook:                                        "From: Leeds\nDate: 2027-01-04",
		"\napprove\n-- \nThe manager":                                                          "approve",
		"\napprove\n\nSent from my iPhone":                                                     "approve",
		"Content-Type: text/plain; format=flowed\n\napprove \nonly half\n":                     "approve only half",
		"Content-Type: text/plain; charset=iso-8859-1\n\nCaf\xe9":                              "Café",
		"Content-Type: message/rfc822\n\nFrom: a@x\n\napprove":                                 "",
		"Content-Disposition: attachment\n\napprove":                                           "",
		page + "<style>p{}</style><p><b>Approve</b>.</p><blockquote>no</blockquote>":           "Approve.",
		page + "<div>approve<div>Fine</div></div><div class=gmail_quote>reject</div>":          "approve\nFine",
		page + "<blockquote><p>x</p></blockquote>approve":                                      elision + "\napprove",
		page + "<div><br></div><hr><div id=divRplyFwdMsg>From</div><div>approve</div>":         "",
		page + "approve <span>only half</span>":                                                "approve only half",
		page + "approve\nonly half":                                                            "approve only half",
		page + "<s>approve</s>":                                                                "",
	} {
		if got := identify(&Mailbox{}, "From: a@x\n"+raw).Text; got != want {
			t.Errorf("%q\ngave %q, want %q", raw, got, want)
		}
	}
}
