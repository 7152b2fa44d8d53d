package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/pods/table"
)

// saveSettings sets these names in the pod's .env, and leaves its other lines alone.
func (a *app) saveSettings(values map[string]string) error {
	if err := protect(a.dir); err != nil {
		return err
	}
	if err := disk.MkdirAll(a.path("data")); err != nil {
		return err
	}
	lock := flock.New(a.path("data/.env.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	data, err := readIfThere(a.path(envFile))
	if err != nil {
		return err
	}
	text, err := table.Text(data)
	if err != nil {
		return fmt.Errorf("%s: %w", a.path(envFile), err)
	}
	lines := slices.DeleteFunc(strings.Split(strings.TrimRight(text, "\r\n"), "\n"), func(line string) bool {
		m := envLine.FindStringSubmatch(strings.TrimSpace(line))
		if m == nil {
			return false
		}
		_, replaced := values[strings.ToUpper(m[1])]
		return replaced
	})
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		switch {
		case strings.ContainsAny(value, "\r\n"):
			return fmt.Errorf("%s cannot hold a line break", name)
		case !plainWord.MatchString(value):
			value = "'" + value + "'"
		}
		lines = append(lines, name+"="+value)
	}
	return replaceFile(a.path(envFile), []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}
