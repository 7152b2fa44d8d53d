package slack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/connectors"
)

// A callError is a failed call, with the tokens taken out of its text.
type callError struct {
	text  string
	cause error
}

func (e callError) Error() string { return e.text }
func (e callError) Unwrap() error { return e.cause }

// explain says what was being done when err came, and what mends it.
func (a *App) explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	text := doing + ": " + err.Error()
	if answer, ok := errors.AsType[slack.SlackErrorResponse](err); ok && answer.Needed != "" {
		text += " (add " + answer.Needed + " to the app and install it again)"
	} else if isAuth(err) {
		text += " (Slack does not accept the token: run podwright connect " + a.name + ")"
	}
	return callError{strings.NewReplacer(a.botToken, "[bot token]", a.appToken, "[app token]").Replace(text), err}
}

// code is the error that Slack answered with, or "".
func code(err error) string {
	answer, _ := errors.AsType[slack.SlackErrorResponse](err)
	return answer.Err
}

// status is the HTTP status of a failed call, or 0.
func status(err error) int {
	answer, _ := errors.AsType[slack.StatusCodeError](err)
	return answer.Code
}

func isAuth(err error) bool {
	switch code(err) {
	case "invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type":
		return true
	}
	return false
}

// isGone reports whether a conversation or thread is no longer the app's to read.
func isGone(err error) bool {
	switch code(err) {
	case "channel_not_found", "not_in_channel", "thread_not_found", "message_not_found":
		return true
	}
	return false
}

func isFinal(err error) bool {
	switch code(err) {
	case "users_not_found", "user_not_found", "user_disabled", "cannot_dm_bot", "is_archived", "restricted_action",
		"cant_update_message", "edit_window_closed", "cannot_reply_to_message",
		"invalid_blocks", "msg_too_long", "msg_blocks_too_long":
		return true
	}
	return isGone(err)
}

// throttled gives the pause that Slack asked for, if it did.
func throttled(err error) (time.Duration, bool) {
	if limit, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return limit.RetryAfter, true
	}
	return 30 * time.Second, status(err) == http.StatusTooManyRequests || code(err) == "ratelimited" || code(err) == "rate_limited"
}

// unsent sorts an error after which nothing can have reached anybody.
func unsent(err error) error {
	if after, ok := throttled(err); ok {
		return connectors.TryLater(err, after)
	}
	if isFinal(err) {
		return fmt.Errorf("%w: %w", connectors.ErrRefused, err)
	}
	return err
}

// maybeSent sorts the error of a call that shows something to people. Only a
// connection never made, or a plain no from Slack, proves that it did not.
func maybeSent(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return err
	}
	_, later := throttled(err)
	saidNo := code(err) != "" && code(err) != "internal_error" && code(err) != "fatal_error"
	if later || saidNo || status(err)/100 == 4 {
		return unsent(err)
	}
	return fmt.Errorf("%w: %w", connectors.ErrUnknown, err)
}

// patiently repeats a read that Slack throttles. A long history is read under
// a rate limit, and would never be finished if each 429 started it afresh.
func patiently(ctx context.Context, read func() error) error {
	for tries := 1; ; tries++ {
		err := read()
		after, ok := throttled(err)
		if !ok || tries == 4 || after > time.Minute || !pause(ctx, after) {
			return err
		}
	}
}

// pause reports whether d passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
