package pods_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podwright/podwright/pods"
)

func TestShapesThatTheParserTakesLongOverAreRefused(t *testing.T) {
	lines := func(n int, line func(int) string) string {
		var b strings.Builder
		for i := range n {
			b.WriteString(line(i) + "\n")
		}
		return b.String()
	}
	for want, text := range map[string]string{
		"more than 32 deep": lines(40, func(i int) string { return strings.Repeat(" ", i) + "a:" }),
		"bytes for a key":   strings.Repeat("k", 300) + ": 1",
		"keys in a mapping": lines(10_001, func(i int) string { return fmt.Sprintf("k%d: 1", i) }),
		"under long keys":   strings.Repeat("{"+strings.Repeat("k", 250)+": ", 15) + "[" + strings.Repeat("1,", 20_000),
		"nothing after":     "people:\n" + strings.Repeat("-\n", 80_000),
		"first 1000 faults": "people:\n- &p {a: 1, b: 1}\n" + strings.Repeat("- *p\n", 600),
	} {
		if _, found := pods.Decode("pod.yaml", []byte(text), new(pods.Pod)); !strings.Contains(found.Error(), want) || len(found) > 1001 {
			t.Errorf("got %d findings, %.200q; want %q", len(found), found.Error(), want)
		}
	}
}
