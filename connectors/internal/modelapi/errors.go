package modelapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
)

// rejected is a server's no.
type rejected struct {
	status        int
	code, message string
	pause         time.Duration
}

func (r *rejected) Error() string {
	return strings.TrimSpace(fmt.Sprintf("answered %d %s", r.status, http.StatusText(r.status)))
}

// rejection also finds the error that OpenRouter sends under a 200.
func rejection(resp *http.Response, body []byte) error {
	var said struct {
		Error   json.RawMessage
		Message string
	}
	var detail struct {
		Message string
		Code    json.RawMessage
	}
	// Whatever does not fit these shapes stays empty, and the status speaks alone.
	_ = json.Unmarshal(body, &said)
	if json.Unmarshal(said.Error, &detail) != nil {
		_ = json.Unmarshal(said.Error, &detail.Message)
	}
	r := &rejected{resp.StatusCode, strings.Trim(string(detail.Code), `"`), cmp.Or(detail.Message, said.Message), connectors.RetryAfter(resp.Header)}
	if r.status/100 != 2 {
		return r
	}
	if detail.Message == "" {
		return nil
	}
	if r.status, _ = strconv.Atoi(r.code); r.status < 400 || r.status > 599 {
		r.status = http.StatusBadGateway
	}
	return r
}

// No server has a code for blindness, so it is known by its words. A complaint
// about one image's format or size is not blindness.
var (
	blind    = regexp.MustCompile(`(?i)(not|n't|no endpoints found that) support\w* (\w+ )?(image|vision|multi-?modal)|(image\w*|vision)( \w+)? (is|are) (not|only) supported|not (a )?multi-?modal|required for image input`)
	badImage = regexp.MustCompile(`(?i)image (format|type|size)`)
)

func (e *Endpoint) explain(err error, p connectors.Prompt) error {
	var r *rejected
	var timeout net.Error
	switch {
	case errors.As(err, &r):
		return e.meaning(r, p)
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("ask %s: %w", e.Name(), context.Canceled)
	case errors.As(err, &timeout) && timeout.Timeout():
		return fmt.Errorf("%w: %s at %s", connectors.ErrTimeout, e.Name(), e.URL.Host)
	}
	return fmt.Errorf("ask %s at %s: %s", e.Name(), e.URL.Host, e.quote(err.Error()))
}

func (e *Endpoint) meaning(r *rejected, p connectors.Prompt) error {
	const overloaded = 529
	said := strings.TrimSuffix(fmt.Sprintf("%s %v: %s", e.URL.Host, r, e.quote(r.message)), ": ")
	var err error
	switch status := r.status; {
	case status == http.StatusUnauthorized:
		// Its message is left out, as it often quotes a part of the key.
		return fmt.Errorf("%w: %s %v: check %s", connectors.ErrRefused, e.URL.Host, r.Error(), KeySetting)
	case images(p) > 0 && blind.MatchString(r.message) && !badImage.MatchString(r.message):
		return fmt.Errorf("%w: %s", connectors.ErrBlind, said)
	case r.code == "insufficient_quota": // a 429 that no pause mends
		return fmt.Errorf("%w: %s", connectors.ErrRefused, said)
	case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable || status == overloaded:
		err = fmt.Errorf("%w: %s", connectors.ErrBusy, said)
	case status == http.StatusRequestTimeout || status == http.StatusGatewayTimeout:
		err = fmt.Errorf("%w: %s", connectors.ErrTimeout, said)
	case status/100 == 3:
		return fmt.Errorf("%w: %s, and no redirect is followed: set %s to the final address", connectors.ErrRefused, said, URLSetting)
	case status/100 == 4 && status != http.StatusConflict:
		return fmt.Errorf("%w: %s", connectors.ErrRefused, said)
	default:
		err = errors.New(said)
	}
	if r.pause > 0 {
		return connectors.TryLater(err, r.pause)
	}
	return err
}

// quote makes a server's words one short line without the key.
func (e *Endpoint) quote(text string) string {
	if e.Key != "" {
		text = strings.ReplaceAll(text, e.Key, "…")
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " "))
}
