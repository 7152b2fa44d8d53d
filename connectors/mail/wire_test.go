package mail

import (
	"context"
	"errors"
	"testing"
	"time"
)

// thawed is a context whose deadline can pass without its timer firing.
type thawed struct {
	context.Context
	deadline *time.Time
}

func (c thawed) Deadline() (time.Time, bool) { return *c.deadline, true }

func TestNothingIsWrittenPastTheDeadline(t *testing.T) {
	m, _ := writer(t)
	deadline := time.Now().Add(time.Hour)
	w, conn, err := m.dial(thawed{t.Context(), &deadline}, m.smtp)
	ok(t, err)
	defer w.hangUp()
	_, err = conn.Write([]byte("NOOP\r\n"))
	ok(t, err)
	deadline = time.Now().Add(-time.Second)
	if n, err := conn.Write([]byte("NOOP\r\n")); n > 0 || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("wrote %d bytes: %v", n, err)
	}
}
