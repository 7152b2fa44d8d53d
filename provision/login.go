package provision

import (
	"context"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/podwright/podwright/sql"
)

// identitySQL tells one database from another, whatever the route to it.
const identitySQL = `(SELECT oid || ' ' || extract(epoch FROM pg_postmaster_start_time()) FROM pg_database WHERE datname = current_database())`

var errOtherLogin = errors.New("it is for another role or another database")

// planPassword keeps a saved URL that works, and otherwise plans a new password.
func (p *Project) planPassword(ctx context.Context, plan *Plan, c *catalog) error {
	saved, daemon := p.target.DaemonURL, p.names.daemon
	role, exists := c.role(daemon)
	set := func(why string) {
		plan.add(exists && c.Schema != nil, Step{What: "a new password for " + daemon + why, setsPassword: true})
	}
	if saved != "" && !p.sameRoute(saved) {
		defer func() {
			if plan.setsPassword() {
				plan.note("The saved URL names another host, database or role, and will be replaced. What is kept there is not moved.")
			}
		}()
	}
	if !exists {
		set("")
		return nil
	}
	why := ", as no URL is saved here"
	if saved != "" {
		conn, err := p.login(ctx, saved, c.Identity)
		switch {
		case err == nil && c.Schema == nil:
			return errors.Join(fmt.Errorf("the schema %s was dropped, and its ledger with it: restore a backup, or remove PODWRIGHT_DATABASE_URL from .env to start a new ledger", p.names.schema), conn.Close(ctx))
		case err == nil:
			return conn.Close(ctx)
		case !role.Login && code(err) == "28000", role.Barred && code(err) == "53300":
			return nil // Postgres checks the password first; the role's repair is planned
		case p.sameRoute(saved) && !wrongLogin(err):
			return fmt.Errorf("try the daemon's saved URL: %w", sql.Explain(err, saved))
		}
		why = ", as the saved URL does not log in"
	}
	set(why)
	if c.Schema != nil {
		plan.note("The old password will stop working. Give any other daemon of this pod the new PODWRIGHT_DATABASE_URL.")
	}
	return nil
}

// wrongLogin tells a refusal from a passing fault, which is no reason to lock
// other daemons out. Poolers use codes of their own for a wrong password.
func wrongLogin(err error) bool {
	text := strings.ToLower(err.Error())
	return errors.Is(err, errOtherLogin) || code(err) == "28P01" ||
		code(err) != "" && (strings.Contains(text, "password") || strings.Contains(text, "authentication failed"))
}

// login connects as the daemon. Ten failed logins lock a project's pooler, so a
// refusal is remembered.
func (p *Project) login(ctx context.Context, rawURL, identity string) (*pgx.Conn, error) {
	if err := p.refused[rawURL]; err != nil {
		return nil, err
	}
	config, err := sql.Connect(rawURL, p.target.Options)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		if wrongLogin(err) {
			p.refused[rawURL] = err
		}
		return nil, err
	}
	var user, reached string
	err = conn.QueryRow(ctx, "SELECT session_user, "+identitySQL).Scan(&user, &reached)
	if err == nil && (user != p.names.daemon || reached != identity) {
		err = errOtherLogin
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	return conn, nil
}

// sameRoute reports whether a URL goes where a new one would.
func (p *Project) sameRoute(rawURL string) bool {
	config, err := sql.Connect(rawURL, p.target.Options)
	if err != nil {
		return false
	}
	got, admin := config.ConnConfig, p.pool.Config().ConnConfig
	return endpoint(got) == endpoint(admin) && got.Database == admin.Database && got.User == p.daemonUser()
}

func endpoint(c *pgx.ConnConfig) string { return net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))) }

// daemonUser is ROLE.PROJECTREF where the administrator's has that form.
func (p *Project) daemonUser() string {
	user := p.pool.Config().ConnConfig.User
	if dot := strings.LastIndex(user, "."); dot >= 0 {
		return p.names.daemon + user[dot:]
	}
	return p.names.daemon
}

// setPassword returns the daemon's new URL. Statements may be logged, so the
// server sees only a verifier.
func (p *Project) setPassword(ctx context.Context, tx pgx.Tx) (string, error) {
	u, err := url.Parse(strings.TrimSpace(p.target.AdminURL))
	if err != nil { // its text would quote the password
		return "", errors.New("SUPABASE_DB_URL is not a URL")
	}
	password := rand.Text()
	u.User = url.UserPassword(p.daemonUser(), password)
	verifier, err := scramVerifier(password)
	if err != nil {
		return "", err
	}
	if _, err := tx.Exec(ctx, fmt.Sprintf("ALTER ROLE %s PASSWORD '%s'", p.names.daemon, verifier)); err != nil {
		return "", fmt.Errorf("set the password of %s: %w%s", p.names.daemon, err, remedy(err))
	}
	return u.String(), nil
}

// scramVerifier follows RFC 5803.
func scramVerifier(password string) (string, error) {
	const rounds = 4096
	salt := make([]byte, 16)
	rand.Read(salt)
	salted, err := pbkdf2.Key(sha256.New, password, salt, rounds, sha256.Size)
	if err != nil {
		return "", err
	}
	key := func(name string) []byte {
		mac := hmac.New(sha256.New, salted)
		mac.Write([]byte(name))
		return mac.Sum(nil)
	}
	stored, text := sha256.Sum256(key("Client Key")), base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", rounds, text(salt), text(stored[:]), text(key("Server Key"))), nil
}
