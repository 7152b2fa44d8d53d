package mcp

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/podwright/podwright/connectors"
)

// A Lister is Settings that know their own names. Only then are a command's
// PODWRIGHT_NAME_ENV_X found.
type Lister interface {
	Names() []string
}

// config has either args or url.
type config struct {
	args, env []string
	url       *url.URL
	token     string
	secrets   []string
}

// Needs lists an MCP system's settings: a command, or else an address.
func Needs(name string) []connectors.Need {
	return []connectors.Need{
		{Name: connectors.Variable(name, "COMMAND"), Prompt: "The command that starts the server (if it has no address)", Optional: true},
		{Name: connectors.Variable(name, "URL"), Prompt: "The server's address (https://…, if there is no command)", Secret: true, Optional: true},
		{Name: connectors.Variable(name, "TOKEN"), Prompt: "The bearer token for that address", Secret: true, Optional: true},
	}
}

// Passed lists the settings that go to a system's command as its environment.
func Passed(name string, s connectors.Settings) []string {
	lister, ok := s.(Lister)
	if !ok {
		return nil
	}
	prefix := connectors.Variable(name, "ENV_")
	names := slices.DeleteFunc(lister.Names(), func(n string) bool { return n == prefix || !strings.HasPrefix(n, prefix) })
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func configure(name string, s connectors.Settings) (config, error) {
	get := func(suffix string) string { return strings.TrimSpace(s.Get(connectors.Variable(name, suffix))) }
	command, address, token := get("COMMAND"), get("URL"), get("TOKEN")
	switch {
	case command == "" && address == "" && token == "":
		return config{}, connectors.ErrNotWired
	case (command == "") == (address == ""):
		return config{}, fmt.Errorf("set just one of %s and %s", connectors.Variable(name, "COMMAND"), connectors.Variable(name, "URL"))
	case command == "":
		return remote(name, address, token)
	case token != "":
		return config{}, fmt.Errorf("%s is for an address: give a command its variable X as %s", connectors.Variable(name, "TOKEN"), connectors.Variable(name, "ENV_X"))
	}
	return local(name, command, s)
}

func remote(name, address, token string) (config, error) {
	variable := connectors.Variable(name, "URL")
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return config{}, fmt.Errorf("%s is not a web address: write it as https://host/path", variable)
	}
	if u.Scheme == "http" && !connectors.Loopback(u.Hostname()) {
		return config{}, fmt.Errorf("%s would send in the clear: use https, or http only on loopback", variable)
	}
	c := config{url: u, token: strings.TrimPrefix(token, "Bearer ")}
	c.hide(c.token, u.RequestURI())
	return c, nil
}

func local(name, command string, s connectors.Settings) (c config, err error) {
	variable := connectors.Variable(name, "COMMAND")
	parser := new(shellwords.Parser)
	switch c.args, err = parser.Parse(keepSeparators(command, filepath.Separator)); {
	case err != nil || len(c.args) == 0:
		return c, fmt.Errorf("%s has an open quote or a bracket outside quotes", variable)
	case parser.Position >= 0:
		return c, fmt.Errorf("%s runs without a shell: quote any of ; & | < >, or put the command in a script", variable)
	case strings.Contains(c.args[0], "=") && !strings.Contains(strings.Split(c.args[0], "=")[0], "/"):
		return c, fmt.Errorf("%s starts with a variable: set a variable X as %s", variable, connectors.Variable(name, "ENV_X"))
	}
	c.env = []string{} // nil would pass on all of ours
	for _, plain := range []string{
		"PATH", "HOME", "USER", "LANG", "TZ", "TMPDIR",
		"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PROGRAMFILES", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PATHEXT", "TEMP",
	} {
		if value, ok := os.LookupEnv(plain); ok {
			c.env = append(c.env, plain+"="+value)
		}
	}
	for _, setting := range Passed(name, s) {
		c.env = append(c.env, strings.TrimPrefix(setting, connectors.Variable(name, "ENV_"))+"="+s.Get(setting))
		c.hide(s.Get(setting))
	}
	return c, nil
}

var quotedOrBackslash = regexp.MustCompile(`'[^']*'|"[^"]*"|\\`)

// keepSeparators stops a backslash from being read as an escape where it is part
// of a path, as in C:\tools\server.exe.
func keepSeparators(command string, separator rune) string {
	if separator != '\\' {
		return command
	}
	return quotedOrBackslash.ReplaceAllStringFunc(command, func(s string) string {
		if s[0] == '\'' {
			return s
		}
		return strings.ReplaceAll(s, `\`, `\\`)
	})
}

// hide keeps values out of errors, unless they are too short to be secrets.
func (c *config) hide(values ...string) {
	c.secrets = append(c.secrets, slices.DeleteFunc(values, func(v string) bool { return len(v) < 6 })...)
}
