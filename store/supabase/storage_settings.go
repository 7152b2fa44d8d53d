package supabase

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/podwright/podwright/connectors"
)

const (
	storageKeyRemedy = "set SUPABASE_SERVICE_KEY to a secret key (sb_secret_…) from API Keys in the project's settings"
	storageURLRemedy = "set SUPABASE_URL to https://PROJECTREF.supabase.co"
)

// storageOrigin never quotes the URL, which may be a secret in the wrong setting.
func storageOrigin(raw string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
		return "", errors.New("the project's URL is missing or no web address: " + storageURLRemedy)
	}
	if u.Scheme == "http" && !connectors.Loopback(u.Hostname()) {
		return "", errors.New("the project's URL is plain http, which would expose the key: " + storageURLRemedy)
	}
	// The dashboard also shows the address with an API's path on it.
	if !slices.Contains([]string{"", "/rest/v1", "/storage/v1"}, strings.TrimRight(u.Path, "/")) {
		return "", errors.New("the project's URL has a path, as the dashboard's own address does: " + storageURLRemedy)
	}
	return u.Scheme + "://" + u.Host, nil
}

// storageKey refuses a public key here, since Storage would only say that the bucket is missing.
func storageKey(key string) (string, error) {
	key = strings.TrimSpace(key)
	var fault string
	switch {
	case key == "":
		fault = "is missing"
	case strings.HasPrefix(key, "sb_publishable_"):
		fault = "is the publishable key, which cannot reach private buckets"
	case jwtRole(key) == "anon":
		fault = "is the anon key, which cannot reach private buckets"
	case strings.HasPrefix(key, "sbp_"):
		fault = "is a personal access token"
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		fault = "has a space or a masked character in it"
	default:
		return key, nil
	}
	return "", errors.New("the Storage key " + fault + ": " + storageKeyRemedy)
}

// jwtRole returns the role that a legacy key claims, or nothing for another kind of key.
func jwtRole(key string) string {
	var claims struct{ Role string }
	if parts := strings.Split(key, "."); len(parts) == 3 {
		payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
		_ = json.Unmarshal(payload, &claims)
	}
	return claims.Role
}
