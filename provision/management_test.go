package provision

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/podwright/podwright/provision/apitest"
	"github.com/podwright/podwright/sql"
	"github.com/podwright/podwright/sql/pgtest"
)

const apiTestPassword = "p@ss/word#1"

type apiRig struct {
	*testing.T
	api    API
	server *apitest.Server
	said   []string
}

func newAPIRig(t *testing.T, key string) *apiRig {
	r := &apiRig{T: t, server: apitest.New(t, pgtest.Project(t), key)}
	r.api = API{URL: r.server.URL, Token: r.server.Token, Progress: func(s string) { r.said = append(r.said, s) }}
	return r
}

func (r *apiRig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *apiRig) says(got any, want string) {
	r.Helper()
	text := fmt.Sprint(got)
	if !strings.Contains(text, want) || strings.Contains(text, r.server.Token) || strings.Contains(text, apiTestPassword) {
		r.Errorf("got %s, want %q and no secret", text, want)
	}
}

func (r *apiRig) create(name string) (string, error) {
	return r.api.Create(r.Context(), name, r.server.Org, "eu-west-2", apiTestPassword)
}

// wantAccess logs in with what Access returns.
func (r *apiRig) wantAccess(ref, password, key string) {
	r.Helper()
	access, err := r.api.Access(r.Context(), ref, password)
	r.ok(err)
	config, err := sql.Connect(access.DBURL, sql.Options{})
	r.ok(err)
	conn, err := pgx.ConnectConfig(r.Context(), config.ConnConfig)
	r.ok(err)
	defer func() { _ = conn.Close(r.Context()) }()
	var role string
	r.ok(conn.QueryRow(r.Context(), "select current_user::text").Scan(&role))
	if role != "postgres" || access.ServiceKey != key || access.URL != "https://"+ref+".supabase.co" {
		r.Errorf("got role %s, key %s and URL %s", role, access.ServiceKey, access.URL)
	}
}

func TestAPIMakesAProject(t *testing.T) {
	r := newAPIRig(t, "sb_secret_key")
	r.server.Fail(apitest.Fault{Status: http.StatusBadGateway}, apitest.Fault{Route: "POST", Status: http.StatusTooManyRequests})
	orgs, err := r.api.Organizations(t.Context())
	r.ok(err)
	r.says(orgs, r.server.Org)
	ref, err := r.create("expenses")
	r.ok(err)
	r.ok(r.api.Wait(t.Context(), ref))
	for _, want := range []string{"waiting 1s", "COMING_UP", ": storage not healthy"} {
		r.says(r.said, want)
	}
	r.wantAccess(ref, apiTestPassword, "sb_secret_key")
	if found, err := r.api.Find(t.Context(), "expenses", "another"); found != "" || err != nil {
		t.Errorf("in another organization: found %q, %v", found, err)
	}
}

func TestAPINeverMakesTwoProjects(t *testing.T) {
	r := newAPIRig(t, "sb_secret_key")
	r.server.Fail(apitest.Fault{Route: "POST", Status: http.StatusGatewayTimeout, Applied: true})
	ref, err := r.create("expenses")
	r.ok(err)
	_, err = r.create("expenses")
	r.says(err, "--project-ref "+ref)
	r.server.Fail(apitest.Fault{Route: "POST", Status: http.StatusGatewayTimeout})
	_, err = r.create("leave")
	r.says(err, "run this again")
	if n := r.server.Created(); n != 1 {
		t.Errorf("made %d projects", n)
	}
}

func TestAPITemporaryLogin(t *testing.T) {
	r := newAPIRig(t, "legacy.service.key")
	r.wantAccess(r.server.Ref, "", "legacy.service.key")
	hosted := apiPooler{Host: "pooler.example", Port: 6543, User: "postgres.ref", Database: "postgres"}
	r.says(hosted.temporaryURL(apiLogin{"cli_login_postgres", "x"}), "//cli_login_postgres.ref:x@pooler.example:5432/postgres")
}

func TestAPINamesCauses(t *testing.T) {
	r, ctx := newAPIRig(t, "sb_secret_key"), t.Context()
	for status, want := range map[string]string{"INACTIVE": "restore it", "INIT_FAILED": "create it again"} {
		r.server.Statuses(status)
		r.says(r.api.Wait(ctx, r.server.Ref), want)
	}
	r.says(r.api.Wait(ctx, r.server.Token), "20 lower-case letters")
	r.says(r.api.Wait(ctx, strings.Repeat("a", 20)), "check the project's ref")
	r.says(API{URL: r.server.URL, Token: "wrong"}.Wait(ctx, r.server.Ref), "SUPABASE_ACCESS_TOKEN")
	_, err := API{URL: "http://api.example", Token: "t"}.request(ctx, http.MethodGet, "/", nil)
	r.says(err, "no https address")

	r.server.Fail(apitest.Fault{Route: "POST", Status: http.StatusBadRequest, Message: apiTestPassword + " is weak, " + r.server.Token})
	_, err = r.create("expenses")
	r.says(err, "is weak")
	r.server.Fail(apitest.Fault{Route: "POST", Status: http.StatusBadRequest, Message: "alter role x with password '" + apiTestPassword + "'"})
	_, err = r.api.Access(ctx, r.server.Ref, "")
	r.says(err, "SUPABASE_DB_URL")
}
