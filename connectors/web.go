package connectors

import (
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Loopback reports whether a host is this computer, the one place that a secret
// may be sent to without TLS.
func Loopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// RetryAfter is the pause that an answer asks for, up to an hour. It is 0 if
// there is none that makes sense.
func RetryAfter(h http.Header) time.Duration {
	const longest = time.Hour
	text := h.Get("Retry-After")
	if at, err := http.ParseTime(text); err == nil {
		return max(0, min(time.Until(at), longest))
	}
	if seconds, _ := strconv.ParseFloat(text, 64); seconds > 0 {
		return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
	}
	return 0
}
