package webhook

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/podwright/podwright/connectors"
)

const (
	perSecond = 1000
	maxKey    = 256
)

// A Trigger is the receiving end of POST /hooks/NAME.
type Trigger struct {
	name   string
	secret string
	signer *standard.Webhook

	// Those who have shown the secret share nothing that others can use up.
	known, unknown allowance
	memory         *semaphore.Weighted
}

type allowance struct {
	requests *rate.Limiter
	disk     *semaphore.Weighted
}

func newAllowance() allowance {
	return allowance{rate.NewLimiter(perSecond, perSecond), semaphore.NewWeighted(maxOnDisk)}
}

// TriggerNeeds lists a trigger's settings.
func TriggerNeeds(name string) []connectors.Need {
	return []connectors.Need{{
		Name: connectors.Variable(name, "SECRET"), Secret: true,
		Prompt: "The secret that callers sign with, or send as a bearer token (whsec_…)",
	}}
}

// OpenTrigger reads a trigger's secret.
func OpenTrigger(name string, s connectors.Settings) (*Trigger, error) {
	variable := connectors.Variable(name, "SECRET")
	secret := strings.TrimSpace(s.Get(variable))
	if secret == "" {
		return nil, connectors.ErrNotWired
	}
	signer, err := signer(variable, secret, minKey)
	if err != nil {
		return nil, err
	}
	return &Trigger{
		name: name, secret: secret, signer: signer,
		known: newAllowance(), unknown: newAllowance(), memory: semaphore.NewWeighted(maxInMemory),
	}, nil
}

// A problem is an answer other than 202, in words fit for the caller.
type problem struct {
	status int
	text   string
}

func (p problem) Error() string { return p.text }

func malformed(text string) error { return problem{http.StatusBadRequest, text} }

func tooLarge(text string) error { return problem{http.StatusRequestEntityTooLarge, text} }

func tooMany() error {
	return problem{http.StatusTooManyRequests, "the limit is 1,000 requests a second: send it again shortly"}
}

// Closed answers for a trigger that has no secret.
func Closed() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, problem{http.StatusForbidden, "this trigger is closed until it has a secret: the pod's operator can run podwright connect"})
	})
}

// Handler answers 202 with the ids of a request's cases, once they are stored.
func (t *Trigger) Handler(in connectors.Inbox) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ids, err := t.take(w, r, in)
		if err == nil {
			answer(w, http.StatusAccepted, struct {
				Cases []string `json:"cases"`
			}{ids})
			return
		}
		p := problem{http.StatusUnprocessableEntity, t.redact(err.Error())}
		switch {
		case errors.As(err, &p):
			p.text = t.redact(p.text)
		case errors.Is(err, connectors.ErrKeyReused):
			p.status = http.StatusConflict
		case errors.Is(err, connectors.ErrTooLarge):
			p.status = http.StatusRequestEntityTooLarge
		case !connectors.IsRefusal(err):
			if r.Context().Err() == nil {
				in.Note("a request to /hooks/" + t.name + " was not stored: " + p.text)
			}
			p = problem{http.StatusServiceUnavailable, "the pod could not store the request just now: send it again, with the same key"}
		}
		refuse(w, p)
	})
}

func (t *Trigger) take(w http.ResponseWriter, r *http.Request, in connectors.Inbox) ([]string, error) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return nil, problem{http.StatusMethodNotAllowed, "use POST"}
	}
	if r.ContentLength > maxBody {
		return nil, tooLarge(bodyLimit)
	}
	bearer := t.bears(r)
	disk, err := t.admit(r, bearer)
	if err != nil {
		return nil, err
	}
	body, release, err := t.receive(w, r, disk)
	if err != nil {
		return nil, err
	}
	defer release()
	if !bearer {
		if err := t.signer.Verify(body, r.Header); err != nil {
			return nil, t.unauthorised(err)
		}
		if !t.known.requests.Allow() {
			return nil, tooMany()
		}
	}
	req, err := parse(r.Header, body)
	if err != nil {
		return nil, err
	}
	req.Key = cmp.Or(r.Header.Get(standard.HeaderWebhookID), r.Header.Get("Idempotency-Key"))
	if len(req.Key) > maxKey {
		return nil, malformed("the webhook-id or Idempotency-Key is longer than 256 bytes")
	}
	return in.Submit(r.Context(), req)
}

// admit refuses whatever the headers alone rule out, and says on whose
// allowance the body arrives.
func (t *Trigger) admit(r *http.Request, bearer bool) (*semaphore.Weighted, error) {
	if bearer {
		if !t.known.requests.Allow() {
			return nil, tooMany()
		}
		return t.known.disk, nil
	}
	if err := t.signer.Verify(nil, r.Header); err != nil && !errors.Is(err, standard.ErrNoMatchingSignature) {
		return nil, t.unauthorised(err)
	}
	return t.unknown.disk, nil
}

// bears compares hashes, so that not even the secret's length shows in the time taken.
func (t *Trigger) bears(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(t.secret))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

func (t *Trigger) unauthorised(cause error) error {
	if !t.unknown.requests.Allow() {
		return tooMany()
	}
	text := "the signature does not match: sign id.timestamp.body with the trigger's secret, decoded from base64"
	switch {
	case errors.Is(cause, standard.ErrRequiredHeaders):
		text = "send the trigger's secret as a bearer token, or sign the request with webhook-id, webhook-timestamp and webhook-signature"
	case !errors.Is(cause, standard.ErrNoMatchingSignature):
		text = "webhook-timestamp must be in Unix seconds and within 5 minutes of now: check the clock and sign again"
	}
	return problem{http.StatusUnauthorized, text}
}

func (t *Trigger) redact(s string) string {
	return strings.ReplaceAll(s, strings.TrimPrefix(t.secret, secretPrefix), "[secret]")
}

func refuse(w http.ResponseWriter, p problem) {
	switch p.status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "5")
	}
	answer(w, p.status, struct {
		Error string `json:"error"`
	}{p.text})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // a caller who has gone sends it again
}
