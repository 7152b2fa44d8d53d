package mail

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/oauth2"
)

const oauthPrefix = "PODWRIGHT_BOX_OAUTH_"

type oauthSettings map[string]string

func (s oauthSettings) Get(name string) string { return s[name] }

func (s oauthSettings) Save(values map[string]string) error {
	maps.Copy(s, values)
	return nil
}

// oauthPeer is a provider on loopback, and the settings that lead to it.
func oauthPeer(t *testing.T, answer func(url.Values) (int, string), pairs ...string) oauthSettings {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		status, body := answer(r.PostForm)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	s := oauthSettings{oauthPrefix + "CLIENT_ID": "app"}
	for _, suffix := range []string{"TOKEN_URL", "AUTH_URL", "DEVICE_URL"} {
		s[oauthPrefix+suffix] = server.URL
	}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		s[oauthPrefix+name] = value
	}
	return s
}

// oauthRotating takes each refresh token once. Only its second access token lasts.
func oauthRotating() func(url.Values) (int, string) {
	n := 0
	return func(form url.Values) (int, string) {
		if form.Get("refresh_token") != fmt.Sprint("r", n) {
			return 400, `{"error":"invalid_grant"}`
		}
		n++
		return 200, fmt.Sprintf(`{"access_token":"a%d","refresh_token":"r%[1]d","expires_in":%d}`, n, 30+(n-1)*3600)
	}
}

func TestOAuthRefreshesAndSavesTheRotatedToken(t *testing.T) {
	s := oauthPeer(t, oauthRotating(), "PROVIDER=Microsoft", "REFRESH_TOKEN=r0")
	token, err := tokenSource("box", s)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"a1", "a2", "a2"} {
		if got, err := token(t.Context()); got != want || s[oauthPrefix+"REFRESH_TOKEN"] != "r"+want[1:] {
			t.Fatalf("got %q, %v with %v, want %s", got, err, s, want)
		}
	}
}

type oauthReadOnly struct{ oauthSettings }

func (oauthReadOnly) Save(map[string]string) error { return errors.New("read-only") }

func TestOAuthReportsATokenThatCannotBeSavedAndGoesOnWithIt(t *testing.T) {
	token, _ := tokenSource("box", oauthReadOnly{oauthPeer(t, oauthRotating(), "PROVIDER=microsoft", "REFRESH_TOKEN=r0")})
	for range 2 {
		if _, err := token(t.Context()); err == nil || !strings.Contains(err.Error(), "read-only") {
			t.Fatal(err)
		}
	}
	if got, err := token(t.Context()); got != "a2" {
		t.Fatal(got, err)
	}
}

func TestOAuthAppOnly(t *testing.T) {
	token, _ := tokenSource("box", oauthPeer(t, func(form url.Values) (int, string) {
		return 200, fmt.Sprintf(`{"access_token":"%s %s %s"}`, form.Get("grant_type"), form.Get("scope"), form.Get("client_secret"))
	}, "PROVIDER=microsoft", "TENANT=t", "CLIENT_SECRET=s$ +"))
	if got, err := token(t.Context()); got != "client_credentials https://outlook.office365.com/.default s$ +" {
		t.Fatal(got, err)
	}
}

func TestOAuthRefusalsNameTheRemedyAndNoSecret(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":"invalid_grant","error_description":"%s"}`:  "sign in again with podwright connect box --sign-in",
		`{"error":"invalid_client","error_description":"%s"}`: "may have expired",
		`<html>%s`: "400 Bad Request",
	} {
		token, _ := tokenSource("box", oauthPeer(t, func(form url.Values) (int, string) {
			return 400, fmt.Sprintf(body, form.Encode())
		}, "PROVIDER=google", "CLIENT_SECRET=hush/1", "REFRESH_TOKEN=hush/2"))
		if _, err := token(t.Context()); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestOAuthSettings(t *testing.T) {
	if token, err := tokenSource("box", oauthSettings{}); token != nil || err != nil {
		t.Errorf("OAuth is on without its settings: %v", err)
	}
	for pairs, want := range map[string]string{
		"PROVIDER=yahoo":                      "microsoft or google",
		"PROVIDER=google":                     "CLIENT_SECRET is not set",
		"PROVIDER=google CLIENT_SECRET=s":     "--sign-in",
		"PROVIDER=microsoft":                  "--sign-in",
		"PROVIDER=microsoft CLIENT_ID=":       "CLIENT_ID is not set",
		"PROVIDER=microsoft CLIENT_SECRET=s":  "TENANT is not set",
		"PROVIDER=microsoft TOKEN_URL=ftp://": "https://",
	} {
		if _, err := tokenSource("box", oauthPeer(t, nil, strings.Fields(pairs)...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", pairs, err)
		}
	}
}

func TestSignInByDeviceCode(t *testing.T) {
	t.Parallel()
	s := oauthPeer(t, func(form url.Values) (int, string) {
		switch {
		case form.Has("client_secret") || !strings.Contains(form.Get("scope"), "offline_access"):
			return 401, `{"error":"invalid_client"}`
		case form.Get("device_code") == "d":
			return 200, `{"access_token":"a","refresh_token":"kept"}`
		}
		return 200, `{"device_code":"d","user_code":"ABCD","verification_uri":"https://login.example","interval":1,"expires_in":60}`
	}, "PROVIDER=microsoft", "CLIENT_SECRET=s")
	said := ""
	err := SignIn(t.Context(), "box", s, func(text string) { said += text })
	if err != nil || s[oauthPrefix+"REFRESH_TOKEN"] != "kept" || !strings.Contains(said, "ABCD") {
		t.Fatal(err, s, said)
	}
}

func TestSignInByRedirect(t *testing.T) {
	for answer, want := range map[string]string{"code=good": "kept", "error=access_denied": ""} {
		challenge := make(chan string, 1)
		s := oauthPeer(t, func(form url.Values) (int, string) {
			if form.Get("code") != "good" || oauth2.S256ChallengeFromVerifier(form.Get("code_verifier")) != <-challenge {
				return 400, `{"error":"invalid_grant"}`
			}
			return 200, `{"access_token":"a","refresh_token":"kept"}`
		}, "PROVIDER=google", "CLIENT_SECRET=s")
		err := SignIn(t.Context(), "box", s, func(text string) {
			link, err := url.Parse(text)
			if err != nil || link.Host == "" {
				return
			}
			query := link.Query()
			challenge <- query.Get("code_challenge")
			for _, back := range []string{"code=stray&state=other", answer + "&state=" + query.Get("state")} {
				request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, query.Get("redirect_uri")+"?"+back, nil)
				response, err := http.DefaultClient.Do(request)
				if err != nil {
					t.Fatal(err)
				}
				_ = response.Body.Close()
			}
		})
		if got := s[oauthPrefix+"REFRESH_TOKEN"]; got != want || (err == nil) != (want != "") {
			t.Errorf("%s: saved %q, %v", answer, got, err)
		}
	}
}
