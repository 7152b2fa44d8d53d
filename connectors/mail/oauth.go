package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/oauth2/endpoints"

	"github.com/podwright/podwright/connectors"
)

// The values of a mailbox's OAUTH_PROVIDER.
const (
	Microsoft = "microsoft"
	Google    = "google"
)

// OAuthSuffixes lists the settings of which any one turns OAuth on.
func OAuthSuffixes() []string {
	return []string{
		"OAUTH_PROVIDER", "OAUTH_CLIENT_ID", "OAUTH_CLIENT_SECRET", "OAUTH_TENANT", "OAUTH_REFRESH_TOKEN",
		"OAUTH_TOKEN_URL", "OAUTH_AUTH_URL", "OAUTH_DEVICE_URL",
	}
}

// An oauthClient is one mailbox's registration with its provider.
type oauthClient struct {
	name     string
	settings connectors.Settings
	provider string
	config   oauth2.Config
}

func (c oauthClient) variable(suffix string) string {
	return connectors.Variable(c.name, "OAUTH_"+suffix)
}

func (c oauthClient) get(suffix string) string { return c.settings.Get(c.variable(suffix)) }

func newOAuthClient(name string, s connectors.Settings) (oauthClient, error) {
	c := oauthClient{name: name, settings: s}
	c.provider, c.config.ClientID = strings.ToLower(c.get("PROVIDER")), c.get("CLIENT_ID")
	switch c.provider {
	case Microsoft:
		// The device flow makes a public client, which is refused if it shows a secret.
		c.config.Endpoint = endpoints.AzureAD(url.PathEscape(cmp.Or(c.get("TENANT"), "organizations")))
		c.config.Scopes = []string{"https://outlook.office.com/IMAP.AccessAsUser.All", "https://outlook.office.com/SMTP.Send", "offline_access"}
	case Google:
		c.config.Endpoint, c.config.Scopes = endpoints.Google, []string{"https://mail.google.com/"}
		if c.config.ClientSecret = c.get("CLIENT_SECRET"); c.config.ClientSecret == "" {
			return c, fmt.Errorf("%s is not set: Google gives it with the client ID", c.variable("CLIENT_SECRET"))
		}
	default:
		return c, fmt.Errorf("set %s to %s or %s", c.variable("PROVIDER"), Microsoft, Google)
	}
	if c.config.ClientID == "" {
		return c, fmt.Errorf("%s is not set: give the ID of the app registered with the provider", c.variable("CLIENT_ID"))
	}
	e := &c.config.Endpoint
	e.AuthStyle = oauth2.AuthStyleInParams
	return c, errors.Join(c.override("TOKEN_URL", &e.TokenURL), c.override("AUTH_URL", &e.AuthURL), c.override("DEVICE_URL", &e.DeviceAuthURL))
}

func (c oauthClient) override(suffix string, address *string) error {
	text := c.get(suffix)
	if text == "" {
		return nil
	}
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		if u.Scheme == "https" || u.Scheme == "http" && connectors.Loopback(u.Hostname()) {
			*address = text
			return nil
		}
	}
	return fmt.Errorf("%s must be an https:// address", c.variable(suffix))
}

// oauthContext bounds each request, and keeps a redirect from carrying a secret elsewhere.
func oauthContext(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Timeout:       30 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
}

// explain words a provider's refusal. It leaves out the response's body, which may echo the request.
func (c oauthClient) explain(err error, secrets ...string) error {
	var refusal *oauth2.RetrieveError
	if !errors.As(err, &refusal) {
		return fmt.Errorf("no token from %s: %w", c.provider, err)
	}
	said := strings.TrimSpace(cmp.Or(refusal.ErrorCode, refusal.Response.Status) + " " + refusal.ErrorDescription)
	for _, secret := range append(secrets, c.get("CLIENT_SECRET")) {
		if secret != "" {
			said = strings.NewReplacer(secret, "…", url.QueryEscape(secret), "…").Replace(said)
		}
	}
	said, _, _ = strings.Cut(strings.ReplaceAll(said, "\r", "\n"), "\n")
	switch refusal.ErrorCode {
	case "invalid_grant", "interaction_required", "expired_token":
		return fmt.Errorf("the sign-in has expired or was revoked (%.300s): sign in again with %s", said, c.signInCommand())
	case "invalid_client", "unauthorized_client":
		return fmt.Errorf("%s does not accept the app (%.300s): check %s and its secret, which may have expired", c.provider, said, c.variable("CLIENT_ID"))
	}
	return fmt.Errorf("%s gave no token: %.300s", c.provider, said)
}

func (c oauthClient) signInCommand() string { return "podwright connect " + c.name + " --sign-in" }

// tokenSource gives access tokens for XOAUTH2, or is nil if the mailbox does not use OAuth.
func tokenSource(name string, s connectors.Settings) (func(context.Context) (string, error), error) {
	used := false
	for _, suffix := range OAuthSuffixes() {
		used = used || s.Get(connectors.Variable(name, suffix)) != ""
	}
	if !used {
		return nil, nil
	}
	c, err := newOAuthClient(name, s)
	if err != nil {
		return nil, err
	}
	t := &oauthTokens{oauthClient: c, turn: make(chan struct{}, 1)}
	switch {
	case c.get("REFRESH_TOKEN") != "":
	case c.provider != Microsoft || c.get("CLIENT_SECRET") == "":
		return nil, fmt.Errorf("nobody has signed in to %s: run %s", name, c.signInCommand())
	case c.get("TENANT") == "":
		return nil, fmt.Errorf("%s is not set: an app with a secret needs its directory's ID", c.variable("TENANT"))
	default:
		t.appOnly = true
	}
	return t.access, nil
}

type oauthTokens struct {
	oauthClient
	appOnly bool

	turn    chan struct{} // a lock that a context can give up on
	current *oauth2.Token
	// refresh is the newest refresh token, and stored what the settings last
	// showed. They differ where the environment hides what is saved.
	refresh, stored string
}

func (t *oauthTokens) access(ctx context.Context) (string, error) {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if t.current == nil || time.Until(t.current.Expiry) < time.Minute {
		if err := t.renew(oauthContext(ctx)); err != nil {
			return "", err
		}
	}
	return t.current.AccessToken, nil
}

func (t *oauthTokens) renew(ctx context.Context) (err error) {
	if t.appOnly {
		app := clientcredentials.Config{
			ClientID: t.config.ClientID, ClientSecret: t.get("CLIENT_SECRET"), TokenURL: t.config.Endpoint.TokenURL,
			Scopes: []string{"https://outlook.office365.com/.default"}, AuthStyle: oauth2.AuthStyleInParams,
		}
		if t.current, err = app.Token(ctx); err != nil {
			return t.explain(err)
		}
		return nil
	}
	if stored := t.get("REFRESH_TOKEN"); stored != t.stored {
		t.refresh, t.stored = stored, stored
	}
	if t.current, err = t.config.TokenSource(ctx, &oauth2.Token{RefreshToken: t.refresh}).Token(); err != nil {
		return t.explain(err, t.refresh)
	}
	if t.current.RefreshToken == t.refresh {
		return nil
	}
	// The new tokens are kept whatever Save says, so the next attempt works.
	t.refresh = t.current.RefreshToken
	if err := t.settings.Save(map[string]string{t.variable("REFRESH_TOKEN"): t.refresh}); err != nil {
		return fmt.Errorf("the renewed sign-in cannot be kept for the next start: %w", err)
	}
	return nil
}
