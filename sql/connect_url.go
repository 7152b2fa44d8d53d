package sql

import (
	"errors"
	"net/url"
	"strings"
)

const urlRemedy = "copy the pooler's URL from Connect in Supabase's dashboard"

// parseDatabaseURL never quotes the URL: in a malformed one, any part may be the password.
func parseDatabaseURL(rawURL string) (*url.URL, error) {
	rawURL = strings.TrimSpace(rawURL)
	scheme, rest, _ := strings.Cut(rawURL, "://")
	if scheme = strings.ToLower(scheme); scheme != "postgres" && scheme != "postgresql" {
		return nil, errors.New("the database URL must start with postgresql://; " + urlRemedy)
	}
	at := strings.LastIndex(rest, "@")
	if at < 0 {
		return nil, errors.New("the database URL names no user: write postgresql://USER:PASSWORD@HOST:PORT/postgres")
	}
	if err := checkLogin(rest[:at]); err != nil {
		return nil, err
	}
	u, err := url.Parse(rawURL)
	if err != nil || u.Hostname() == "" || u.User.Username() == "" || strings.Contains(u.Host, ",") {
		return nil, errors.New("the database URL needs a user, one host and a port that is a number: " + urlRemedy)
	}
	if isPoolerHost(u.Hostname()) && !strings.Contains(u.User.Username(), ".") {
		return nil, errors.New("the database URL's host is Supabase's pooler, whose user must be ROLE.PROJECTREF: add a dot and the project's ref to the user")
	}
	return u, nil
}

// checkLogin looks at USER:PASSWORD as it was typed.
func checkLogin(login string) error {
	decoded, err := url.PathUnescape(login)
	if strings.Contains(strings.ToUpper(decoded), "[YOUR-PASSWORD]") {
		return errors.New("the database URL still holds the placeholder [YOUR-PASSWORD]: replace it, brackets too, with the database password")
	}
	for _, c := range []string{"@", "#", "/", "?", " "} {
		if strings.Contains(login, c) {
			return errors.New(`the database URL's password has an unescaped "` + c + `": write it as ` + url.User(c).String())
		}
	}
	if err != nil {
		return errors.New(`the database URL's password has an unescaped "%": write it as %25`)
	}
	if strings.Contains(login, ":[") && strings.HasSuffix(login, "]") {
		return errors.New("the database URL's password is still inside the placeholder's brackets: remove them, or write them as %5B and %5D if they belong to it")
	}
	if _, err := url.Parse("postgres://" + login + "@host"); err != nil {
		return errors.New("the database URL's password has a character that a URL cannot hold: percent-encode all but letters and digits, such as ^ as %5E")
	}
	return nil
}

func isPoolerHost(host string) bool {
	return strings.HasSuffix(strings.ToLower(host), ".pooler.supabase.com")
}

func isDirectHost(host string) bool {
	host = strings.ToLower(host)
	return strings.HasPrefix(host, "db.") && strings.HasSuffix(host, ".supabase.co")
}
