package mail

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"

	"github.com/podwright/podwright/connectors"
)

const signInPatience = 15 * time.Minute

// SignIn has a person sign in as the mailbox in a browser, and saves the refresh token.
func SignIn(ctx context.Context, name string, s connectors.Settings, say func(string)) error {
	c, err := newOAuthClient(name, s)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(oauthContext(ctx), signInPatience)
	defer cancel()
	flow := c.byDeviceCode
	if c.provider == Google { // whose device flow refuses the mail scope
		flow = c.byRedirect
	}
	token, err := flow(ctx, say)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the sign-in was not finished in time: start again with %s", c.signInCommand())
	case err != nil:
		return err
	case token.RefreshToken == "":
		return errors.New("the provider gave no refresh token, so the sign-in would not last: allow the app offline access")
	}
	return s.Save(map[string]string{c.variable("REFRESH_TOKEN"): token.RefreshToken})
}

func (c oauthClient) byDeviceCode(ctx context.Context, say func(string)) (*oauth2.Token, error) {
	device, err := c.config.DeviceAuth(ctx)
	if err != nil {
		return nil, c.explain(err)
	}
	say(fmt.Sprintf("Open %s, enter the code %s, and sign in as the pod's mailbox.", device.VerificationURI, device.UserCode))
	token, err := c.config.DeviceAccessToken(ctx, device)
	if err != nil {
		return nil, c.explain(err, device.DeviceCode)
	}
	return token, nil
}

func (c oauthClient) byRedirect(ctx context.Context, say func(string)) (*oauth2.Token, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c.config.RedirectURL = "http://" + listener.Addr().String()
	state, verifier, back := rand.Text(), oauth2.GenerateVerifier(), make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: signInReturn(state, back)}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()

	_, port, _ := net.SplitHostPort(listener.Addr().String())
	say(fmt.Sprintf("Open this in a browser, and sign in as the pod's mailbox. From another computer, first run: ssh -L %s:127.0.0.1:%[1]s THIS_HOST", port))
	say(c.config.AuthCodeURL(state, oauth2.AccessTypeOffline, oauth2.ApprovalForce, oauth2.S256ChallengeOption(verifier)))
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case query := <-back:
		if query.Get("code") == "" {
			return nil, fmt.Errorf("access was not granted (%.100q): start again with %s", query.Get("error"), c.signInCommand())
		}
		token, err := c.config.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(verifier))
		if err != nil {
			return nil, c.explain(err, query.Get("code"))
		}
		return token, nil
	}
}

// signInReturn takes the browser's return, and nothing that lacks this sign-in's state.
func signInReturn(state string, back chan<- url.Values) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("state")), []byte(state)) != 1 {
			http.Error(w, "This is not the sign-in that Podwright is waiting for.", http.StatusBadRequest)
			return
		}
		const words = "Close this page, and go back to the terminal.\n"
		w.Header().Set("Content-Length", fmt.Sprint(len(words)))
		fmt.Fprint(w, words)
		_ = http.NewResponseController(w).Flush() // before the server is closed
		select {
		case back <- r.URL.Query():
		default:
		}
	}
}

// Checklist is what a Microsoft 365 administrator does before a mailbox can be wired.
func Checklist() string {
	return `For the Microsoft 365 administrator:
  1. Give the pod a mailbox, and turn on IMAP and authenticated SMTP for it:
       Set-CASMailbox MAILBOX -ImapEnabled $true -SmtpClientAuthenticationDisabled $false
  2. In Entra ID, under App registrations, register an app for this directory
     only. Hand over its Application (client) ID and Directory (tenant) ID.
  Then, for someone to sign in once as the mailbox:
  3. Under Authentication, allow public client flows. Conditional Access must
     let this account use the device code flow.
  4. Under API permissions, add the delegated IMAP.AccessAsUser.All, SMTP.Send
     and offline_access from Microsoft Graph, and grant admin consent.
  Or, for the app to work with nobody signed in:
  3. Add the application permissions IMAP.AccessAsApp and SMTP.SendAsApp from
     Office 365 Exchange Online, and grant admin consent.
  4. Make a client secret, hand over its value, and note when it expires.
  5. Let the app into this one mailbox. OBJECT_ID is the one shown under
     Enterprise applications, not the one under App registrations:
       New-ServicePrincipal -AppId CLIENT_ID -ObjectId OBJECT_ID
       Add-MailboxPermission MAILBOX -User OBJECT_ID -AccessRights FullAccess`
}
