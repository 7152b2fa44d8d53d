package desk

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"strings"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// The lives and limits of signing in.
const (
	LinkLife    = 15 * time.Minute
	SessionLife = 14 * 24 * time.Hour

	codeTries    = 5
	linksAnHour  = 5
	errLinkEnded = cases.Refusal("this link has expired or been used: ask for a new one")
)

// ErrSignedOut means that a session is unknown or has ended.
var ErrSignedOut = errors.New("not signed in")

// An Invitation lets one person sign in on one browser. The link alone does
// nothing, since mail scanners follow links.
type Invitation struct {
	Link string // the token in /signin/TOKEN
	Code string
}

// URL is the invitation's address under base, leading on to the local path next.
func (i Invitation) URL(base, next string) string {
	if next != "" {
		return base + "/signin/" + i.Link + "?next=" + url.QueryEscape(next)
	}
	return base + "/signin/" + i.Link
}

// The store holds only hashes, so that reading it signs nobody in.
func passKey(kind, secret string) string {
	return fmt.Sprintf("%s/%x", kind, sha256.Sum256([]byte(secret)))
}

// Invite makes a link and code for the operator to hand over, and records that.
func (d *Desk) Invite(ctx context.Context, who string, by cases.Via) (Invitation, error) {
	p, err := d.Running(ctx)
	if err != nil {
		return Invitation{}, err
	}
	person, ok := p.Person(personID(p, who))
	if !ok {
		return Invitation{}, cases.Refusal(fmt.Sprintf("%q is not one of the pod's people", who))
	}
	if err := d.RecordOnPod(ctx, "invited", invited{person.ID, by}, nil); err != nil {
		return Invitation{}, err
	}
	return d.NewInvitation(ctx, person, by.User)
}

type invited struct {
	Person string    `json:"person"`
	Via    cases.Via `json:"via"`
}

// NewInvitation makes a link and its code. Operator is the OS user who asked for it, if one did.
func (d *Desk) NewInvitation(ctx context.Context, person pods.Person, operator string) (Invitation, error) {
	n, err := rand.Int(rand.Reader, big.NewInt(1_000_000))
	if err != nil {
		return Invitation{}, err
	}
	i := Invitation{Link: rand.Text(), Code: fmt.Sprintf("%06d", n)}
	return i, Change(ctx, d, store.Passes, passKey("link", i.Link), func(row *store.Stored[store.Pass]) bool {
		row.Value = store.Pass{
			Person: person.ID, Seat: seatOf(person), Made: d.Now(), Expires: d.Now().Add(LinkLife),
			Code: passKey("code", i.Link+i.Code), Operator: operator,
		}
		return true
	})
}

// seatOf changes when a person's id passes to someone else.
func seatOf(person pods.Person) string {
	return passKey("seat", person.ID+" "+strings.ToLower(person.Email))
}

// AskToSignIn sends a link and code to the person with this address. It does
// not say whether there is one.
func (d *Desk) AskToSignIn(ctx context.Context, address, baseURL, next string) error {
	p, err := d.Running(ctx)
	if err != nil {
		return err
	}
	person, ok := p.PersonAt(strings.TrimSpace(address))
	if !ok {
		return nil
	}
	allowed := false
	err = Change(ctx, d, store.Passes, "asked/"+person.ID, func(row *store.Stored[store.Pass]) bool {
		if !row.Value.Expires.After(d.Now()) {
			row.Value = store.Pass{Expires: d.Now().Add(time.Hour)}
		}
		row.Value.Tries++
		allowed = row.Value.Tries <= linksAnHour
		return allowed
	})
	if err != nil || !allowed {
		return err
	}
	// The secrets are made as the message is sent, so the store never has them.
	to := cases.Recipient{To: person.ID, Address: person.Email, System: p.ReachPrivately(person)}
	return d.notify(ctx, p, "signin/"+rand.Text(), cases.Delivery{Recipient: to, Purpose: cases.SendSignIn, Text: next}, cases.Letter{Link: baseURL})
}

// SignInLetter words a sign-in notice, with a fresh link and code.
func (d *Desk) SignInLetter(ctx context.Context, p *pods.Pod, n store.Notice) (cases.Letter, error) {
	person, ok := p.Person(n.To)
	if !ok || person.Email != n.Address {
		return cases.Letter{}, cases.Refusal(n.To + " has left the pod")
	}
	i, err := d.NewInvitation(ctx, person, "")
	return cases.Letter{
		Subject: "Sign in to " + p.Client + ": " + p.Job.Name, Link: i.URL(n.Letter.Link, n.Text),
		Lead: fmt.Sprintf("Open the link below, and type this code there: %s\n\n"+
			"They work once, for 15 minutes. Give them to nobody. If you did not ask to sign in, do nothing.", i.Code),
	}, err
}

// SignIn spends a link and its code, and returns a new session.
func (d *Desk) SignIn(ctx context.Context, link, code string) (session string, err error) {
	var pass store.Pass
	var refusal error
	code = strings.NewReplacer(" ", "", "-", "").Replace(strings.TrimSpace(code))
	err = Change(ctx, d, store.Passes, passKey("link", link), func(row *store.Stored[store.Pass]) bool {
		pass, refusal = row.Value, nil
		switch {
		case !pass.Expires.After(d.Now()) || pass.Tries >= codeTries:
			refusal = errLinkEnded
			return false
		case code == "": // a scanner that presses the button uses up no try
			refusal = cases.Refusal("type the code from the same message")
			return false
		case subtle.ConstantTimeCompare([]byte(passKey("code", link+code)), []byte(pass.Code)) != 1:
			row.Value.Tries++
			refusal = cases.Refusal(fmt.Sprintf("that is not the code; tries left: %d", codeTries-row.Value.Tries))
		default:
			row.Value = store.Pass{}
		}
		return true
	})
	if err != nil {
		return "", err
	}
	if refusal != nil {
		return "", refusal
	}
	if _, err := d.holder(ctx, pass); errors.Is(err, ErrSignedOut) {
		return "", errLinkEnded
	} else if err != nil {
		return "", err
	}
	session = rand.Text()
	return session, Change(ctx, d, store.Passes, passKey("session", session), func(row *store.Stored[store.Pass]) bool {
		row.Value = store.Pass{Person: pass.Person, Seat: pass.Seat, Made: d.Now(), Expires: d.Now().Add(SessionLife), Operator: pass.Operator}
		return true
	})
}

// holder is the person whose pass it is, if they have held their seat ever since it was made.
func (d *Desk) holder(ctx context.Context, pass store.Pass) (pods.Person, error) {
	current, err := store.Currents.Get(ctx, d.Store, store.CurrentKey)
	if err != nil {
		return pods.Person{}, err
	}
	p, err := d.Version(ctx, current.Value.Version)
	if err != nil {
		return pods.Person{}, err
	}
	person, ok := p.Person(pass.Person)
	if !ok || seatOf(person) != pass.Seat || !pass.Expires.After(d.Now()) || current.Value.Left[pass.Person].After(pass.Made) {
		return pods.Person{}, ErrSignedOut
	}
	return person, nil
}

// Session returns whose session it is, or ErrSignedOut.
func (d *Desk) Session(ctx context.Context, session string) (pods.Person, error) {
	row, err := store.Passes.Get(ctx, d.Store, passKey("session", session))
	if err != nil {
		return pods.Person{}, err
	}
	return d.holder(ctx, row.Value)
}

// SessionVia is the channel of what is done in a session. It names the operator
// if the session began with a link of theirs.
func (d *Desk) SessionVia(ctx context.Context, session string) (cases.Via, error) {
	row, err := store.Passes.Get(ctx, d.Store, passKey("session", session))
	return cases.Via{Channel: cases.Console, Authenticated: true, User: row.Value.Operator}, err
}

// SignOut ends a session.
func (d *Desk) SignOut(ctx context.Context, session string) error {
	return Change(ctx, d, store.Passes, passKey("session", session), func(row *store.Stored[store.Pass]) bool {
		row.Value = store.Pass{}
		return row.Rev > 0
	})
}
