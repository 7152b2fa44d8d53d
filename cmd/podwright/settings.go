package main

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/spf13/viper"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/pods/table"
)

const envFile = ".env"

// settings are flat names, from the environment and then the pod's .env.
type settings struct {
	v     *viper.Viper
	saved map[string]string // what .env itself says
}

func (s settings) get(name string) string { return s.v.GetString(name) }

func (a *app) loadSettings() (settings, error) {
	s := settings{v: viper.New()}
	if !a.sealedOff {
		s.v.AutomaticEnv()
	}
	path := a.path(envFile)
	data, err := disk.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	if s.saved, err = parseEnv(data); err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	for name, value := range s.saved {
		s.v.SetDefault(name, value)
	}
	if public := publicURL(s); public != "" && !origin.MatchString(public) {
		return s, fmt.Errorf("%s must be a scheme and a host with no path, such as https://pod.example.com", publicSetting)
	}
	return s, nil
}

var origin = regexp.MustCompile(`^https?://[^/?#@\s]+$`)

var envLine = regexp.MustCompile(`^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(.*)$`)

// parseEnv takes each value as it was typed. Viper's own reader would expand the
// $ in a password. Errors never quote a line, which may hold a secret.
func parseEnv(data []byte) (map[string]string, error) {
	text, err := table.Text(data)
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		m := envLine.FindStringSubmatch(line)
		if m == nil {
			return nil, fmt.Errorf("line %d is not NAME=VALUE: correct it, or start it with #", i+1)
		}
		value, ok := envValue(m[2])
		if !ok {
			return nil, fmt.Errorf("line %d opens a quote and does not close it", i+1)
		}
		values[strings.ToUpper(m[1])] = value
	}
	return values, nil
}

var envComment = regexp.MustCompile(`\s+#.*$`)

func envValue(text string) (string, bool) {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return envComment.ReplaceAllString(text, ""), true
	}
	if len(text) > 1 && text[len(text)-1] == text[0] {
		return text[1 : len(text)-1], true
	}
	value, rest, closed := strings.Cut(text[1:], text[:1])
	return value, closed && envComment.ReplaceAllString(rest, "") == ""
}
