package provision

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/podwright/podwright/sql"
)

// Access is what provisioning needs of a project.
type Access struct {
	DBURL      string // the admin's, through the pooler; never to be saved
	URL        string
	ServiceKey string
}

type apiPooler struct {
	Type     string `json:"database_type"`
	Host     string `json:"db_host"`
	Port     int    `json:"db_port"`
	User     string `json:"db_user"`
	Database string `json:"db_name"`
}

type apiLogin struct{ Role, Password string }

// Access looks up a project's addresses and key. Without dbPassword it asks for
// a temporary login, as Supabase's CLI does, and leaves the project's password
// alone. That login opens sessions for a few minutes only, and sql.Connect
// makes each of them act as postgres.
func (a API) Access(ctx context.Context, ref, dbPassword string) (Access, error) {
	path, err := projectPath(ref)
	if err != nil {
		return Access{}, err
	}
	key, err := a.serviceKey(ctx, path)
	if err != nil {
		return Access{}, fmt.Errorf("read the keys of project %s: %w", ref, err)
	}
	pooler, err := a.primaryPooler(ctx, path)
	if err != nil {
		return Access{}, fmt.Errorf("find the pooler of project %s: %w", ref, err)
	}
	access := Access{DBURL: pooler.url(dbPassword), URL: "https://" + ref + ".supabase.co", ServiceKey: key}
	if dbPassword != "" {
		return access, nil
	}
	var login apiLogin
	if err := a.call(ctx, http.MethodPost, path+"/cli/login-role", map[string]bool{"read_only": false}, &login); err != nil {
		return Access{}, fmt.Errorf("get a temporary login to project %s: %w. You can set SUPABASE_DB_URL instead", ref, err)
	}
	access.DBURL = pooler.temporaryURL(login)
	return access, a.awaitLogin(ctx, access.DBURL)
}

func (a API) serviceKey(ctx context.Context, path string) (string, error) {
	var keys []struct {
		Name, Type string
		Key        string `json:"api_key"`
	}
	if err := a.call(ctx, http.MethodGet, path+"/api-keys?reveal=true", nil, &keys); err != nil {
		return "", err
	}
	var legacy string
	for _, k := range keys {
		if k.Type == "secret" && k.Key != "" {
			return k.Key, nil
		}
		if k.Name == "service_role" && k.Type != "publishable" {
			legacy = k.Key
		}
	}
	if legacy == "" {
		return "", errors.New("it has no secret key: create one under API Keys in the project's settings")
	}
	return legacy, nil
}

func (a API) primaryPooler(ctx context.Context, path string) (apiPooler, error) {
	var poolers []apiPooler
	if err := a.call(ctx, http.MethodGet, path+"/config/database/pooler", nil, &poolers); err != nil {
		return apiPooler{}, err
	}
	i := slices.IndexFunc(poolers, func(p apiPooler) bool { return p.Type == "PRIMARY" })
	if i < 0 {
		return apiPooler{}, errors.New("none is listed for the primary database: set SUPABASE_DB_URL instead")
	}
	return poolers[i], nil
}

func (p apiPooler) url(password string) string {
	u := url.URL{Scheme: "postgresql", User: url.UserPassword(p.User, password), Host: net.JoinHostPort(p.Host, strconv.Itoa(p.Port)), Path: p.Database}
	return u.String()
}

// temporaryURL uses the session port, because SET ROLE does not outlast a transaction on the other.
func (p apiPooler) temporaryURL(login apiLogin) string {
	if _, ref, ok := strings.Cut(p.User, "."); ok {
		login.Role += "." + ref
	}
	if p.User = login.Role; p.Port == 6543 {
		p.Port = 5432
	}
	return p.url(login.Password)
}

// awaitLogin lets the pooler drop the role's last password, which it caches.
// It stays well under the ten failures that block logins, and leaves every
// other fault for the real connection to explain.
func (a API) awaitLogin(ctx context.Context, dbURL string) error {
	config, err := sql.Connect(dbURL, sql.Options{RootCert: a.RootCert})
	if err != nil {
		return err
	}
	for range 3 {
		conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
		if err == nil {
			return conn.Close(ctx)
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != "28P01" {
			break
		}
		a.say("Waiting for the pooler to learn the temporary login.")
		if err := apiPause(ctx, 4*time.Second); err != nil {
			return err
		}
	}
	return ctx.Err()
}
