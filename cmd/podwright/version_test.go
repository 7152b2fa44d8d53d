package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestTheVersionSaysOnlyWhatIsKnown(t *testing.T) {
	edited := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.modified", Value: "true"}}
	for want, b := range map[string]build{
		"v1.2.0, go":  buildOf("v1.2.0", &debug.BuildInfo{Main: debug.Module{Version: "(devel)"}}),
		"v1.1.0, go":  buildOf("", &debug.BuildInfo{Main: debug.Module{Version: "v1.1.0"}}),
		"(devel), go": buildOf("", &debug.BuildInfo{}),
		"(devel), commit 0123456789ab with changes, go": buildOf("", &debug.BuildInfo{Settings: edited}),
	} {
		if !strings.HasPrefix(b.String(), want) {
			t.Errorf("got %q, want %q…", b, want)
		}
	}
}
