package provision

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
)

const (
	apiAttempts    = 4
	apiTokenRemedy = "set SUPABASE_ACCESS_TOKEN to a token from https://supabase.com/dashboard/account/tokens"
)

// The API quotes the SQL of a login that it could not make.
var quotedPassword = regexp.MustCompile(`(?i)password\s+'[^']*'`)

// An apiError is a request that got no answer (status 0) or was refused.
type apiError struct {
	status  int
	message string
	reset   time.Duration // when a rate limit lifts
}

func (e *apiError) Error() string {
	said := fmt.Sprintf("Supabase's API answered %d %.300q", e.status, cmp.Or(e.message, http.StatusText(e.status)))
	switch e.status {
	case 0:
		return "Supabase's API does not answer: " + e.message
	case http.StatusUnauthorized:
		return said + ": the token is wrong or has expired; " + apiTokenRemedy
	case http.StatusForbidden, http.StatusNotFound:
		return said + ": check the project's ref or the organization, and that the token may manage it"
	case http.StatusTooManyRequests:
		return said + ": wait a minute and run this again"
	}
	return said
}

// apiOutcomeUnknown reports whether the request may or may not have taken effect.
func apiOutcomeUnknown(err error) bool {
	e, ok := errors.AsType[*apiError](err)
	return ok && (e.status == 0 || e.status >= http.StatusInternalServerError)
}

// call waits out a rate limit, and repeats a GET that may yet succeed.
// The secrets are kept out of its errors, as is the token.
func (a API) call(ctx context.Context, method, path string, in, out any, secrets ...string) error {
	for attempt := 1; ; attempt++ {
		err := a.send(ctx, method, path, in, out)
		refused, ok := errors.AsType[*apiError](err)
		if !ok {
			return err
		}
		refused.message = quotedPassword.ReplaceAllString(refused.message, "password [secret]")
		for _, secret := range append(secrets, strings.TrimSpace(a.Token)) {
			refused.message = strings.ReplaceAll(refused.message, secret, "[secret]")
		}
		delay := apiBackoff(attempt)
		switch {
		case attempt == apiAttempts:
			return err
		case refused.status == http.StatusTooManyRequests:
			delay = max(delay, refused.reset)
			a.say("Supabase's rate limit is reached; waiting %s.", delay)
		case method != http.MethodGet || !apiOutcomeUnknown(err):
			return err
		}
		if err := apiPause(ctx, delay); err != nil {
			return err
		}
	}
}

func (a API) send(ctx context.Context, method, path string, in, out any) error {
	req, err := a.request(ctx, method, path, in)
	if err != nil {
		return err
	}
	client := http.Client{
		Timeout:       2 * time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	if err != nil {
		return cmp.Or[error](ctx.Err(), &apiError{message: err.Error()})
	}
	defer resp.Body.Close()
	body := json.NewDecoder(io.LimitReader(resp.Body, 16<<20))
	if resp.StatusCode >= http.StatusMultipleChoices {
		var answer struct{ Message string }
		_ = body.Decode(&answer) // a gateway's errors need not be JSON
		seconds, err := strconv.Atoi(resp.Header.Get("X-RateLimit-Reset"))
		if err != nil || seconds > 60 {
			seconds = 60 // the limit's whole window
		}
		return &apiError{resp.StatusCode, answer.Message, time.Duration(seconds) * time.Second}
	}
	if err := body.Decode(out); err != nil {
		return cmp.Or[error](ctx.Err(), &apiError{message: "its reply is unreadable: " + err.Error()})
	}
	return nil
}

func (a API) request(ctx context.Context, method, path string, in any) (*http.Request, error) {
	token := strings.TrimSpace(a.Token)
	if token == "" {
		return nil, errors.New("there is no access token: " + apiTokenRemedy)
	}
	base, err := url.Parse(strings.TrimRight(cmp.Or(strings.TrimSpace(a.URL), "https://api.supabase.com"), "/"))
	if err != nil || !mayCarryToken(base) {
		return nil, errors.New("SUPABASE_API_URL is no https address: correct it, or unset it to use Supabase's own")
	}
	var body []byte
	if in != nil {
		if body, err = json.Marshal(in); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, base.String()+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	return req, nil
}

func mayCarryToken(u *url.URL) bool {
	local := connectors.Loopback(u.Hostname())
	return u.Host != "" && (u.Scheme == "https" || u.Scheme == "http" && local)
}

func apiBackoff(attempt int) time.Duration { return 50 * time.Millisecond << min(attempt, 7) }

func apiPause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
